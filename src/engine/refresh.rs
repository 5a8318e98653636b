//! Has scripts give their shell code again, for a shell that has lost what that code defined.

use super::Session;
use crate::catalog::Recorder;
use crate::modulefile::{Directive, Mode, Trace};

impl Session<'_> {
    /// Runs the files that gave code at their load. Nothing but their code is taken from them.
    pub fn give_code_again(&mut self) {
        let catalog = self.catalog();
        catalog.set_loaded(self.active().to_vec());
        let mut modules = self.active().to_vec();
        modules.retain(|module| module.traces.contains(&Trace::GaveCode));
        for module in modules {
            let mut recorder = Recorder::new(catalog, Mode::Refresh);
            recorder.asked = Some(module.asked.clone().with_variants(&module.variants));
            let file = module.modulefile();
            if let Err(error) = catalog.languages().evaluate(&file, &mut recorder) {
                self.warn(error);
                continue;
            }
            for directive in recorder.directives {
                if let Directive::Code(moment, code) = directive {
                    self.transaction.code.push((moment, code));
                }
            }
        }
    }
}
