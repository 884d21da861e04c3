foreach name : ['clbuf-config.cmake', 'clbuf-config-version.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@',
    configuration: {
      'version': meson.project_version(),
      'has_mesh': get_option('mesh').to_int(),
      'bindir': get_option('prefix') / get_option('bindir'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'clbuf')
endforeach
