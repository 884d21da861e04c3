tools_option = get_option('tools').disable_auto_if(meson.is_subproject())
subdir('cli')
subdir('examples')
subdir('bench')
