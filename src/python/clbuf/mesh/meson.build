foreach name : ['__init__.py', '__init__.pyi', 'results.py']
  python_package += import('fs').copyfile(name)
  if python_option.enabled()
    python.install_sources(name, subdir: 'clbuf/mesh')
  endif
endforeach
