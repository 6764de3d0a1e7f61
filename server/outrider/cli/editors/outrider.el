;;; outrider.el --- Ask questions about a codebase  -*- lexical-binding: t -*-

;;; Commentary:

;; Eglot gives a buffer one server, so this keeps a connection of its own for each project and
;; leaves Eglot to the user's usual server.

;;; Code:

(require 'jsonrpc)
(require 'project)
(require 'url-util)
(require 'xref)

(defvar outrider--servers nil "Alist of root folder and connection.")
(defvar outrider--sent nil "List of (SERVER . URI) whose text a server holds.")
(defvar-local outrider--server nil "In a report, the connection that serves it.")

(defun outrider ()
  "Choose what Outrider should do here: explore, ask, follow up, stop or retry."
  (interactive)
  (unless buffer-file-name (user-error "Open a file of the project first"))
  (let* ((server (outrider--connection))
         (range (if (use-region-p)
                    (outrider--range (region-beginning) (region-end))
                  (outrider--range (point) (point))))
         (offered (outrider--request server :textDocument/codeAction
                                     `(:range ,range :context (:diagnostics []))))
         (actions (append (mapcar (lambda (it) (cons (plist-get it :title) it)) offered)
                          '(("Ask a question"))))
         (choice (completing-read (format-prompt "Outrider" (caar actions))
                                  actions nil t nil nil (caar actions)))
         (action (or (cdr (assoc choice actions)) (outrider--question range))))
    (deactivate-mark)
    (jsonrpc-async-request
     server :workspace/executeCommand
     `(:command ,(plist-get action :command) :arguments ,(plist-get action :arguments))
     :error-fn (lambda (problem) (message "Outrider: %s" (plist-get problem :message))))))

(defun outrider--question (range)
  "Read a question, and return the command that asks it about RANGE."
  `(:command "outrider.ask"
    :arguments [(:question ,(read-string "Question: ")
                 :context ,(if outrider--server []
                             `[(:uri ,(outrider--uri buffer-file-name) :range ,range)]))]))

(defun outrider--connection ()
  "The server for this buffer, started if need be."
  (let* ((report (string-match-p "/outrider/reports/[^/]*\\.md\\'" buffer-file-name))
         (root (unless report (expand-file-name (project-root (project-current t)))))
         (server (or (seq-find (lambda (it) (and it (jsonrpc-running-p it)))
                               (list outrider--server (cdr (assoc root outrider--servers))))
                     (setf (alist-get root outrider--servers nil nil #'equal)
                           (outrider--start root)))))
    (when report (outrider--serve-report server))
    server))

(defun outrider--start (root)
  "Start a server on the folder ROOT, or on none."
  (let ((server
         (jsonrpc-process-connection
          :name "outrider" :events-buffer-config '(:size 0)
          :request-dispatcher #'outrider--receive :notification-dispatcher #'outrider--receive
          :process (lambda ()
                     (make-process :name "outrider" :command '("outrider" "serve") :noquery t
                                   :connection-type 'pipe :coding 'utf-8-emacs-unix
                                   :stderr (get-buffer-create "*outrider stderr*"))))))
    (jsonrpc-request
     server :initialize
     `(:processId ,(emacs-pid) :rootUri ,(and root (outrider--uri root))
       :initializationOptions (:childProgress :json-false :listCitations t :save t)
       :capabilities (:general (:positionEncodings ["utf-32"])
                      :workspace (:applyEdit t :workspaceEdit (:documentChanges t))
                      :textDocument (:codeAction (:dynamicRegistration :json-false))
                      :window (:workDoneProgress t :showDocument (:support t))))
     :timeout 60)
    (jsonrpc-notify server :initialized (make-hash-table))
    ;; An approval says what is unsaved, so the server must hear of typing during a run.
    (run-with-idle-timer 0.5 t (lambda () (when (jsonrpc-running-p server) (outrider--sync server))))
    server))

(defun outrider--receive (server method params)
  "Handle METHOD with PARAMS from SERVER."
  (pcase method
    ('$/progress
     (unless (active-minibuffer-window)
       (let ((message-log-max nil) (message-truncate-lines t))
         (message "Outrider: %s" (plist-get (plist-get params :value) :message))))
     nil)
    ('window/showMessage (message "%s" (plist-get params :message)) nil)
    ;; A prompt would take the keys that the user is typing. They answer with `outrider' instead.
    ('window/showMessageRequest (jsonrpc-error :code -32601 :message "Answered by code action"))
    ('workspace/applyEdit
     (unwind-protect (outrider--apply (plist-get (plist-get params :edit) :documentChanges))
       (outrider--sync server)))
    ('outrider/save
     (unwind-protect (outrider--save (outrider--file (plist-get params :uri)) (plist-get params :text))
       (outrider--sync server)))
    ('outrider/reload (mapc #'outrider--reload (buffer-list)) nil)
    ('window/showDocument
     ;; A report quotes a stranger's code, which must not set file-local variables.
     (with-current-buffer (let ((enable-local-variables nil))
                            (find-file-noselect (outrider--file (plist-get params :uri))))
       (outrider--serve-report server)
       (visual-line-mode)
       (run-at-time 0 nil (if (and (eq (plist-get params :takeFocus) t)
                                   (not (active-minibuffer-window)))
                              #'pop-to-buffer
                            #'display-buffer)
                    (current-buffer)))
     '(:success t))))

(defun outrider--apply (changes)
  "Make the edit that ends CHANGES, unless its buffer holds text that the server has not seen."
  (let* ((change (aref changes (1- (length changes))))
         (document (plist-get change :textDocument))
         (version (plist-get document :version))
         (file (outrider--file (plist-get document :uri)))
         (edit (aref (plist-get change :edits) 0))
         (range (plist-get edit :range)))
    (with-current-buffer (let ((enable-local-variables :safe)) (find-file-noselect file t))
      (if (if version
              (/= version (buffer-chars-modified-tick))
            (or (buffer-modified-p) (not (verify-visited-file-modtime))))
          '(:applied :json-false :failureReason "the buffer has changed since it was read")
        (save-excursion
          (without-restriction
            (undo-boundary)
            (delete-region (outrider--goto (plist-get range :end))
                           (outrider--goto (plist-get range :start)))
            (insert (string-replace "\r" "\n" (string-replace "\r\n" "\n" (plist-get edit :newText))))))
        '(:applied t)))))

(defun outrider--save (file text)
  "Save the buffer of FILE, provided that it holds TEXT."
  (if-let* ((buffer (find-buffer-visiting file)))
      (with-current-buffer buffer
        (outrider--reload buffer)
        (when (equal text (outrider--text))
          (let ((before-save-hook nil) (require-final-newline nil) (inhibit-message t))
            (save-buffer)))
        `(:saved ,(if (and (equal text (outrider--text)) (not (buffer-modified-p))) t :json-false)))
    '(:saved t)))

(defun outrider--reload (buffer)
  "Read the file of BUFFER again if it has changed, and the buffer has no unsaved text."
  (with-current-buffer buffer
    (when (and buffer-file-name (not (file-remote-p buffer-file-name)) (not (buffer-modified-p))
               (not (verify-visited-file-modtime)) (file-exists-p buffer-file-name))
      (revert-buffer t t t))))

(defun outrider--text ()
  "The whole text of this buffer."
  (without-restriction (buffer-substring-no-properties (point-min) (point-max))))

(defun outrider--request (server method params)
  "Send SERVER all unsaved text, then ask METHOD with PARAMS on this buffer."
  (outrider--sync server)
  (jsonrpc-request server method
                   `(:textDocument (:uri ,(outrider--uri buffer-file-name)) ,@params)))

(defun outrider--sync (server)
  "Send SERVER all unsaved text."
  (pcase-dolist (`(,holder . ,uri) outrider--sent)
    (when (eq holder server)
      (jsonrpc-notify server :textDocument/didClose `(:textDocument (:uri ,uri)))))
  (setq outrider--sent (assq-delete-all server outrider--sent))
  (dolist (buffer (buffer-list))
    (when (and (buffer-file-name buffer) (buffer-modified-p buffer))
      (with-current-buffer buffer
        (push (cons server (outrider--uri buffer-file-name)) outrider--sent)
        (jsonrpc-notify
         server :textDocument/didOpen
         `(:textDocument (:uri ,(cdar outrider--sent) :languageId ""
                          :version ,(buffer-chars-modified-tick)
                          :text ,(outrider--text))))))))

;;; Citations, through xref

(defun outrider--serve-report (server)
  "Have SERVER follow the citations of this buffer."
  (setq outrider--server server)
  (add-hook 'xref-backend-functions (lambda () 'outrider) nil t)
  (setq-local xref-prompt-for-identifier nil))

(cl-defmethod xref-backend-identifier-at-point ((_ (eql 'outrider)))
  "citation")

(cl-defmethod xref-backend-definitions ((_ (eql 'outrider)) _identifier)
  (outrider--xrefs :textDocument/definition nil))

(cl-defmethod xref-backend-references ((_ (eql 'outrider)) _identifier)
  (outrider--xrefs :textDocument/references '(:context (:includeDeclaration t))))

(defun outrider--xrefs (method params)
  "The places that METHOD with PARAMS gives for point."
  (let ((found (outrider--request (outrider--connection) method
                                  `(:position ,(outrider--position (point)) ,@params))))
    (mapcar (lambda (place)
              (let ((file (outrider--file (plist-get place :uri)))
                    (row (plist-get (plist-get (plist-get place :range) :start) :line)))
                (xref-make (with-temp-buffer
                             (when (file-readable-p file) (insert-file-contents file))
                             (forward-line row)
                             (buffer-substring (point) (line-end-position)))
                           (xref-make-file-location file (1+ row) 0))))
            (if (consp found) (list found) found))))

;;; Positions and URIs

(defun outrider--range (start end)
  "The LSP range from START to END."
  `(:start ,(outrider--position start) :end ,(outrider--position end)))

(defun outrider--position (point)
  "The LSP position of POINT."
  (save-excursion
    (without-restriction
      (goto-char point)
      `(:line ,(1- (line-number-at-pos)) :character ,(- point (pos-bol))))))

(defun outrider--goto (position)
  "Move to the LSP POSITION, and return point."
  (goto-char (point-min))
  (forward-line (plist-get position :line))
  (goto-char (min (pos-eol) (+ (point) (plist-get position :character)))))

(defun outrider--uri (file)
  "The URI of FILE."
  (concat "file://" (mapconcat #'url-hexify-string (split-string file "/") "/")))

(defun outrider--file (uri)
  "The file of URI."
  (decode-coding-string (url-unhex-string (string-remove-prefix "file://" uri)) 'utf-8))

(provide 'outrider)
;;; outrider.el ends here
