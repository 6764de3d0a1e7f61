-- Does what a user would, and prints what they would have seen. The documented config is loaded.
local function await(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end
local function attached()
  return vim.lsp.get_clients({ name = 'outrider', bufnr = 0 })[1]
end

local seen = { bars = {} }
vim.api.nvim_create_autocmd('LspProgress', {
  callback = function(event)
    local progress = event.data.params.value
    seen.bars[progress.title] = progress.kind
  end,
})
vim.ui.select = function(actions, options, choose)
  seen.actions = vim.tbl_map(options.format_item, actions)
  choose(actions[1])
end

vim.cmd.edit('shop/cart.py')
await('the server', attached)
vim.fn.search([[def \zstotal]])
vim.lsp.buf.code_action()
await('the report', function() return vim.bo.filetype == 'markdown' and attached() end)
seen.report = vim.fn.getline(1)

vim.fn.search('shop/checkout.py:6')
vim.cmd('normal! \29') -- CTRL-]
await('the cited file', function() return vim.bo.filetype == 'python' end)
seen.landed = vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')

await('the server', attached)
vim.cmd('Ask how is a cart charged?')
await('the answer', function() return vim.bo.filetype == 'markdown' end)
seen.answer = vim.fn.getline(1)
seen.servers = #vim.lsp.get_clients()
io.stdout:write(vim.json.encode(seen))
