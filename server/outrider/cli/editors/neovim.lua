-- In init.lua, for Neovim 0.11 or newer.
vim.lsp.config('outrider', {
  cmd = { 'outrider', 'serve' },
  init_options = { childProgress = false, listCitations = true, save = true },
  root_dir = function(buffer, start) -- a report has no root, and joins a running server
    if vim.fs.normalize(vim.api.nvim_buf_get_name(buffer)):find('/outrider/reports/[^/]*%.md$') then return start() end
    local root = vim.fs.root(buffer, '.git') or vim.fs.root(buffer, { 'pyproject.toml', 'package.json' })
    if root then start(root) end
  end,
  reuse_client = function(client, config)
    return client.name == config.name and (not config.root_dir or client.root_dir == config.root_dir)
  end,
  handlers = { ['$/progress'] = function(_, progress)
    local line = vim.fn.strcharpart('Outrider: ' .. progress.value.message, 0, vim.v.echospace)
    if vim.fn.mode() == 'n' then vim.api.nvim_echo({ { line } }, false, {}) end
  end, ['window/showMessageRequest'] = function(...)
    vim.cmd.redraw() -- or the previous diff may still be on the screen
    local shown = vim.api.nvim_get_current_buf()
    local answer = vim.lsp.handlers['window/showMessageRequest'](...)
    local later = type(answer) == 'table' and answer.title == 'Let me read it first'
    if not later and vim.fn.bufname(shown):find('outrider/reports/asking%-') then vim.cmd('silent! bwipeout ' .. shown) end
    vim.cmd.redraw() -- or the next message waits for Enter, and so does the edit
    return answer
  end, ['outrider/save'] = function(_, file) -- only the text that you approved, with no formatter
    local buffer = vim.uri_to_bufnr(file.uri)
    if not vim.api.nvim_buf_is_loaded(buffer) then return { saved = true } end
    if not vim.bo[buffer].modified then vim.cmd('silent checktime ' .. buffer) end
    local same = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') == file.text:gsub('\n$', '')
    if same then vim.api.nvim_buf_call(buffer, function()
      local fixeol = vim.bo.fixeol
      vim.cmd('setlocal nofixeol | let &l:undolevels = &l:undolevels | silent! noautocmd update') -- one undo step
      vim.bo.fixeol = fixeol
    end) end
    return { saved = same and not vim.bo[buffer].modified }
  end, ['outrider/reload'] = function() vim.cmd('silent! checktime') end },
})
vim.lsp.enable('outrider')

vim.api.nvim_create_user_command('Ask', function(ask)
  local client = vim.lsp.get_clients({ name = 'outrider', bufnr = 0 })[1]
  if not client then return vim.notify('Outrider is still starting, or this is no project file.') end
  local range = { start = { line = ask.line1 - 1, character = 0 }, ['end'] = { line = ask.line2, character = 0 } }
  local context = ask.range > 0 and { { uri = vim.uri_from_bufnr(0), range = range } } or nil
  client:exec_cmd({ title = 'Ask', command = 'outrider.ask', arguments = { { question = ask.args, context = context } } })
end, { nargs = '+', range = true })
