//! Undo and redo, one step for each gesture.

use super::{Command, Document};

/// The oldest steps are dropped once the history holds this many items, so that huge edits cannot exhaust the memory.
/// A page has 4 GiB at most.
pub const MOST_KEPT_ITEMS: usize = if cfg!(target_arch = "wasm32") { 512_000 } else { 4_096_000 };

#[derive(Debug)]
struct Step {
    name: &'static str,
    command: Command,
    /// The revision that the command leads to.
    revision: u64,
}

#[derive(Debug, Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// What takes back the gesture in progress.
    open: Option<Step>,
    /// Names the state of the items. Undoing to a state gives its number back. The ray is not
    /// saved, so moving it makes no new revision.
    revision: u64,
    revisions_made: u64,
}

impl History {
    /// Applies a command as the gesture's latest state. Each command of one gesture must replace
    /// the same things, so that the inverse of the first takes them all back.
    pub fn preview(&mut self, document: &mut Document, name: &'static str, command: Command) {
        let inverse = document.apply(command);
        self.open.get_or_insert(Step { name, command: inverse, revision: self.revision });
    }

    pub fn commit(&mut self) {
        let Some(step) = self.open.take() else { return };
        if matches!(step.command, Command::Edit(..)) {
            self.revisions_made += 1;
            self.revision = self.revisions_made;
        }
        self.undo.push(step);
        self.redo.clear();
        let mut kept = 0;
        let is_too_old = |step: &Step| {
            if let Command::Edit(changes, _) = &step.command {
                kept += changes.iter().filter(|(_, item)| item.is_some()).count();
            }
            kept > MOST_KEPT_ITEMS
        };
        // The latest step stays, however large it is.
        if let Some(last_dropped) = self.undo.iter().rposition(is_too_old) {
            self.undo.drain(..(last_dropped + 1).min(self.undo.len() - 1));
        }
    }

    pub fn cancel(&mut self, document: &mut Document) {
        if let Some(step) = self.open.take() {
            document.apply(step.command);
        }
    }

    pub fn undo(&mut self, document: &mut Document) {
        self.commit();
        let inverse = self.undo.pop().map(|step| self.take(step, document));
        self.redo.extend(inverse);
    }

    pub fn redo(&mut self, document: &mut Document) {
        self.commit();
        let inverse = self.redo.pop().map(|step| self.take(step, document));
        self.undo.extend(inverse);
    }

    fn take(&mut self, step: Step, document: &mut Document) -> Step {
        let revision = std::mem::replace(&mut self.revision, step.revision);
        Step { name: step.name, command: document.apply(step.command), revision }
    }

    pub fn next_undo(&self) -> Option<&'static str> {
        self.open.as_ref().or(self.undo.last()).map(|step| step.name)
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.redo.last().map(|step| step.name)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }
}
