;; In init.el, for Emacs 30 or newer. The library is loaded on first use.
(keymap-global-set "C-c o"
  (lambda ()
    (interactive)
    (unless (featurep 'outrider)
      (load (car (process-lines "outrider" "setup" "emacs" "--library")) nil t))
    (outrider)))
