## format: lay out all C and Lua sources in the project's style
source tools/packages.sh
source tools/sources.sh

install_packages lint
install_lua_tools
c_files | xargs clang-format -i
lua_files | xargs "$(lua_program)" tools/stylua.lua
