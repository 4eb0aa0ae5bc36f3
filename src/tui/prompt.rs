//! The prompts. Each one's target is fixed when it opens, whatever the list does after.

use tui_input::Input;

use super::Job;
use super::keeping::KeepPrompt;
use super::keys::Context;
use super::releasing::ReleasePrompt;
use crate::store::Entry;

/// The part of a prompt that takes keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Focus {
    /// The question itself, which `y` answers.
    Question,
    /// One of two options.
    Choice,
    Span,
    Reason,
    Holder,
}

pub(super) enum Prompt {
    Release(ReleasePrompt),
    Keep(KeepPrompt),
    /// The release to undo, and its account.
    Restore(Entry, String),
}

impl Prompt {
    pub fn focus(&self) -> Focus {
        match self {
            Self::Release(prompt) => prompt.focus,
            Self::Keep(prompt) => prompt.focus,
            Self::Restore(..) => Focus::Question,
        }
    }

    pub fn context(&self) -> Context {
        match self.focus() {
            Focus::Question => Context::Confirm,
            Focus::Choice => Context::Choice,
            Focus::Span | Focus::Reason | Focus::Holder => Context::Form,
        }
    }

    fn fields(&self) -> &'static [Focus] {
        match self {
            Self::Release(prompt) => prompt.fields(),
            Self::Keep(prompt) => prompt.fields(),
            Self::Restore(..) => &[Focus::Question],
        }
    }

    /// Whether Enter confirms it. Where `y` does, Enter never does.
    pub fn is_on_last_field(&self) -> bool {
        !self.fields().contains(&Focus::Question) && self.fields().last() == Some(&self.focus())
    }

    pub fn move_focus(&mut self, forwards: bool) {
        let fields = self.fields();
        let at = fields.iter().position(|&field| field == self.focus()).unwrap_or(0);
        let next = fields[(at + if forwards { 1 } else { fields.len() - 1 }) % fields.len()];
        match self {
            Self::Release(ReleasePrompt { focus, .. }) | Self::Keep(KeepPrompt { focus, .. }) => {
                *focus = next
            }
            Self::Restore(..) => {}
        }
    }

    /// The text field that has the focus.
    pub fn field(&mut self) -> Option<&mut Input> {
        match (self.focus(), self) {
            (
                Focus::Reason,
                Self::Release(ReleasePrompt { reason, .. }) | Self::Keep(KeepPrompt { reason, .. }),
            ) => Some(reason),
            (Focus::Holder, Self::Release(prompt)) => Some(&mut prompt.holder),
            (Focus::Span, Self::Keep(prompt)) => Some(&mut prompt.span),
            _ => None,
        }
    }

    pub fn switch(&mut self) {
        match self {
            Self::Release(prompt) => prompt.switch_ground(),
            Self::Keep(prompt) => prompt.end ^= true,
            Self::Restore(..) => {}
        }
    }

    pub fn complain(&mut self, why: Option<String>) {
        if let Self::Release(ReleasePrompt { complaint, .. })
        | Self::Keep(KeepPrompt { complaint, .. }) = self
        {
            *complaint = why;
        }
    }

    pub fn confirm(&mut self) -> Option<Job> {
        match self {
            Self::Release(prompt) => prompt.confirm().map(Job::Release),
            Self::Keep(prompt) => prompt.confirm(),
            Self::Restore(released, _) => Some(Job::Restore(released.clone().into())),
        }
    }
}
