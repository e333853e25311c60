-- What the user has chosen to see. The panels, the menu and the keys all read and set it.
return {
  gallery = false,
  help = false,
  zen = false,
  full_screen = false,
  quit = false,
  open = { controls = true, plots = true }, ---@type table<string, boolean> panels, by id
  reveal = nil, ---@type string? a panel to scroll into view
  overlays = { cells = false, trails = false },
  tool = nil, ---@type string? nil looks around and inspects
  tool_choices = {}, ---@type table<string, string>
  following = false,
  costs = { world = 0, interface = 0, screen = 0 }, -- recent seconds for a frame
}
