;;; Defines `Modules-module' for Emacs.  `load' this file by its path.  -*- lexical-binding: t -*-

(defvar Modules-history nil
  "The module commands that have been typed.")

(defconst Modules--program
  (expand-file-name "../libexec/lmod" (file-name-directory (file-truename load-file-name)))
  "The program behind `Modules-module'.")

(defun Modules--show (file)
  "Put the text of FILE in the log buffer, and show that buffer unless it is empty."
  (with-current-buffer (get-buffer-create " *modules-log*")
    (insert-file-contents file nil nil nil t)
    (unless (zerop (buffer-size))
      (display-buffer (current-buffer)))))

(defun Modules-module (command)
  "Run the module COMMAND, such as \"load gcc\", on the environment of Emacs.
Return t if it succeeded."
  (interactive (list (read-string "module " nil 'Modules-history)))
  (let ((log (make-temp-file "module")))
    (unwind-protect
        (with-temp-buffer
          (let ((status (apply #'call-process Modules--program nil (list t log) nil
                               "lisp" (split-string command))))
            (eval-buffer)
            (Modules--show log)
            (eql status 0)))
      (delete-file log))))
