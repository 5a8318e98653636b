//! The former interface, which forwards to the present one until its last caller has moved.

use super::{Call, Header, ShellState, Status, Syntax, Unjudged, Visitor};
use crate::diagnostic::Place;

#[deprecated = "use ShellState"]
pub type World = ShellState;

#[deprecated = "use Visitor"]
pub trait Player {
    fn play(&mut self, call: &Call, world: &mut World) -> Option<bool>;
    fn cannot_judge(&mut self, place: Place, why: &str);
    fn pass(&mut self, words: &[String]);
}

impl<T: Player> Visitor for T {
    fn module_command(&mut self, call: &Call, shell: &mut ShellState) -> Status {
        self.play(call, shell).map_or(Status::Unknown, Status::from)
    }

    fn other_command(&mut self, words: &[String]) {
        self.pass(words);
    }

    fn unjudged(&mut self, place: Place, reason: Unjudged) {
        self.cannot_judge(place, &reason.to_string());
    }
}

impl Header {
    #[deprecated = "use Header::syntax"]
    pub fn is_csh(&self) -> bool {
        self.syntax() == Syntax::Csh
    }
}
