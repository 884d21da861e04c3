tools_option = get_option('tools').disable_auto_if(meson.is_subproject())
subdir('os')
subdir('cli')
examples = {}
if installs_libraries
  subdir('examples')
  subdir('bench')
  subdir('cmake')
endif
