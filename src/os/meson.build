# The macros of <windows.h> must reach no other file, even in a unity build.
os_objects = static_library('clbuf-os', on_windows ? 'windows.cpp' : 'posix.cpp', kwargs: core_settings,
  pic: true).extract_all_objects(recursive: false)
