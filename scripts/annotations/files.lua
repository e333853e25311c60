---@meta

---Gives the text of a file in the scene's folder or below, or of a file that the user named with `--set`. However it was
---saved, the text is UTF-8 and its lines end in `\n`.
---@param name string
---@return string
function read_file(name) end
