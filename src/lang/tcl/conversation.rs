//! Has the helper run one file, and answers the file's commands as they come.
//!
//! The helper sends four kinds of message. It waits for the answer to an `ask`. It runs on past a
//! `tell`, so that most files need a single round trip. A `note` reports an effect, and `done`
//! ends the file.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use bstr::{BString, ByteSlice};

use super::helper::{Helper, Watch};
use super::{Answer, Answerer, Call, Purpose, failure, internal, site, size, word};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::error::Error;
use crate::lang::script::{Finished, Script};

/// Runs a file in the helper, and gives its last command's value. An answer may run other files first.
pub(super) fn run(
    script: &mut Script,
    text: &[u8],
    purpose: Purpose,
    answer: Answerer,
) -> Result<BString> {
    let path = &script.file.path;
    let helper = free_helper(script.languages).map_err(|error| error.at(path, None))?;
    helper.send(&[b"run", purpose.word(), path.as_os_str().as_bytes(), text]);
    let mut conversation = Conversation {
        helper: &helper,
        watch: Watch::start(),
        answer,
        last_refusal: None,
        fatal: None,
    };
    let outcome = conversation.follow(script);
    helper.is_reserved.set(false);
    outcome
}

/// One helper serves the whole command, unless it has been stopped or a file has reserved it.
fn free_helper(languages: &Languages) -> Result<Rc<Helper>> {
    let mut helpers = languages.tcl_helpers.borrow_mut();
    if let Some(helper) = helpers.iter().find(|helper| helper.is_free()) {
        return Ok(helper.clone());
    }
    let mut helper = Helper::start(&languages.settings, &languages.env)?;
    helper.site_names = site::start(&helper, languages)?;
    let helper = Rc::new(helper);
    helpers.push(helper.clone());
    Ok(helper)
}

impl Languages {
    /// Runs the site's siteconfig.tcl, if it has one, in the helper that files will then use.
    pub fn start_site_tcl(&self) -> Result<()> {
        self.helper_for_site().map(drop)
    }

    /// A helper that has run the site's siteconfig.tcl, if there is one.
    pub(super) fn helper_for_site(&self) -> Result<Option<Rc<Helper>>> {
        let site_code = self.settings.site_code.tcl.as_ref();
        site_code.map(|_| free_helper(self)).transpose()
    }
}

/// A message from the helper: its kind, a line number, a name and any arguments.
struct Message(Vec<BString>);

impl Message {
    fn is(&self, kind: &str) -> bool {
        self.0[0] == kind
    }

    fn call(&self) -> Call<'_> {
        let line = self.0[1].to_str().ok().and_then(|line| line.parse().ok());
        Call {
            name: self.0[2].to_str().unwrap_or_default(),
            arguments: &self.0[3..],
            line,
            is_awaited: self.is("ask"),
        }
    }
}

struct Conversation<'a> {
    helper: &'a Helper,
    watch: Watch,
    answer: Answerer<'a>,
    /// The latest failure that the file was told of, and so may have caught.
    last_refusal: Option<Diagnostic>,
    /// A failure that ends the file whatever it does next. No later command is performed.
    fatal: Option<Diagnostic>,
}

impl Conversation<'_> {
    fn follow(&mut self, script: &mut Script) -> Result<BString> {
        loop {
            let batch = self.receive_batch(script).map_err(|error| {
                // A file that runs on after a fatal failure is not to blame for what happens then.
                let fatal = self.fatal.take();
                fatal.unwrap_or_else(|| error.at(&script.file.path, None))
            })?;
            for message in batch {
                let call = message.call();
                if message.is("done") {
                    return self.conclude(script, &call);
                }
                let outcome = self.perform(script, &call);
                if call.is_awaited {
                    self.reply(&call, outcome);
                } else if let Err(error) = outcome {
                    self.fatal = Some(error);
                }
            }
        }
    }

    /// Reads until the helper is listening. Nothing can be answered sooner, because an answer may
    /// have to run another file.
    fn receive_batch(&mut self, script: &mut Script) -> Result<Vec<Message>> {
        let mut batch = Vec::new();
        loop {
            let words = self.helper.receive(&mut self.watch)?;
            if words.len() < 3 {
                return Err(self.helper.stop_for(Error::TclGarbled));
            }
            let message = Message(words);
            if message.is("note") {
                internal::note(script, self.helper, &message.call());
                continue;
            }
            if let Err(limit) = script.count_call(size(message.call().arguments)) {
                return Err(self.helper.stop_for(limit));
            }
            let is_listening = !message.is("tell");
            batch.push(message);
            if is_listening {
                return Ok(batch);
            }
        }
    }

    fn perform(&mut self, script: &mut Script, call: &Call) -> Answer {
        if let Some(fatal) = &self.fatal {
            return Err(fatal.clone());
        }
        let outcome = if call.name == "exec-once" {
            self.exec_once(script, call)
        } else {
            self.watch.pausing(|| (self.answer)(script, call))
        };
        outcome.map_err(|error| script.locate(error, call.line))
    }

    fn reply(&mut self, call: &Call, outcome: Answer) {
        let error = match outcome {
            Ok(words) => {
                let mut reply: Vec<&[u8]> = vec![b"ok"];
                reply.extend(words.iter().map(|word| word.as_slice()));
                return self.helper.send(&reply);
            }
            Err(error) => error,
        };
        self.helper.send(&[b"error", error.message.as_bytes()]);
        // In the older tools these two are not Tcl errors, so `catch` does not stop them.
        if matches!(call.name, "exit" | "reportError") {
            self.fatal = Some(error);
        } else {
            self.last_refusal = Some(error);
        }
    }

    /// Tcl's `exec` has a syntax of its own, so the helper runs it, but only if no file has before.
    fn exec_once(&self, script: &mut Script, call: &Call) -> Answer {
        let mut command: Vec<&[u8]> = vec![b"exec"];
        command.extend(call.arguments.iter().map(|word| word.as_slice()));
        let finished = script.run_once(&command, |script| {
            let env = script.child_environment();
            let mut request: Vec<&[u8]> = vec![b"exec"];
            for (name, value) in env.iter() {
                request.extend([name.as_bytes(), value]);
            }
            self.helper.send(&request);
            let stdout = self.helper.receive(&mut Watch::start())?.concat();
            Ok(Finished { status: 0, stdout })
        })?;
        word(finished.stdout)
    }

    fn conclude(&mut self, script: &Script, end: &Call) -> Result<BString> {
        if let Some(fatal) = self.fatal.take() {
            return Err(fatal);
        }
        let outcome = match (end.name, self.last_refusal.take()) {
            ("ok", _) => Ok(end.arguments.concat().into()),
            ("refused", Some(refusal)) => return Err(refusal),
            ("break", _) => failure::after_break(script).map(|()| BString::default()),
            _ => Err(failure::explain(
                script,
                &end.arguments.concat().to_str_lossy(),
            )),
        };
        outcome.map_err(|error| error.at(&script.file.path, end.line))
    }
}
