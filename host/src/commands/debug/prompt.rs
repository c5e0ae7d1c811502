//! Where the debugger's commands come from: `--ex`, a terminal or a pipe.

use super::interrupt::Interrupt;
use crate::failure::Failure;
use crate::render;
use crate::render::ci::github::defused;
use crate::render::text::{BAD, paint, plain};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use warplab_debug::Terminal;

const PROMPT: &str = "(warplab) ";

pub struct Prompt {
    /// `None` with `--ex`.
    editor: Option<Editor<Words, DefaultHistory>>,
    /// `None` unless the commands are typed.
    interrupt: Option<Interrupt>,
    /// What is left of `--ex`, after the command at hand.
    script: VecDeque<String>,
    command: String,
    has_refused: bool,
}

impl Prompt {
    pub fn new(script: &[String]) -> Result<Self, Failure> {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let editor = script.is_empty().then(|| Editor::with_config(config.build())).transpose();
        let editor = editor
            .map_err(|why| Failure::Environment(format!("cannot open the terminal: {why}")))?;
        let is_typed = editor.is_some() && io::stdin().is_terminal();
        let interrupt = is_typed.then(Interrupt::catch).transpose();
        let interrupt =
            interrupt.map_err(|why| Failure::Environment(format!("cannot catch Ctrl-C: {why}")))?;
        Ok(Self {
            editor,
            interrupt,
            script: script.to_vec().into(),
            command: String::new(),
            has_refused: false,
        })
    }

    /// The `--ex` that failed, and so was the last.
    pub fn refused(&self) -> Option<&str> {
        (self.has_refused && self.editor.is_none()).then_some(&self.command)
    }
}

impl Terminal for Prompt {
    fn read(&mut self, commands: &[&str], names: &[String]) -> Option<String> {
        let is_typed = self.interrupt.is_some();
        self.command = match &mut self.editor {
            None => self.script.pop_front()?,
            Some(editor) => {
                let commands = commands.iter().map(|&name| name.into()).collect();
                editor.set_helper(Some(Words { commands, names: names.to_vec() }));
                loop {
                    match editor.readline(if is_typed { PROMPT } else { "" }) {
                        Err(ReadlineError::Interrupted) => {}
                        line => break line.ok()?,
                    }
                }
            }
        };
        if !is_typed {
            self.write(&format!("{PROMPT}{}\n", self.command));
        }
        // A Ctrl-C that came too late to pause the last command is not meant for this one.
        self.interrupts();
        Some(self.command.clone())
    }

    fn interrupts(&mut self) -> bool {
        self.interrupt.as_ref().is_some_and(Interrupt::take)
    }

    fn write(&mut self, text: &str) {
        let _ = render::print(&defused(plain(text)));
    }

    fn refuse(&mut self, why: &str) {
        self.has_refused = true;
        self.script.clear();
        let _ = render::print(&format!("{} {}\n", paint(BAD, "error:"), defused(plain(why))));
    }
}

/// What Tab completes.
struct Words {
    commands: Vec<String>,
    names: Vec<String>,
}

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let is_first = !line[..at].contains(' ');
        let is_in_word = |c: char| is_first || c.is_alphanumeric() || c == '_';
        let start = line[..at].trim_end_matches(is_in_word).len();
        let words = if is_first { &self.commands } else { &self.names }.iter();
        let mut fitting: Vec<_> =
            words.filter(|it| it.starts_with(&line[start..at])).cloned().collect();
        fitting.sort();
        fitting.dedup();
        Ok((start, fitting))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tab_completes_a_command_and_then_a_name() {
        let words = Words {
            commands: vec!["reverse-step".into(), "run".into()],
            names: vec!["rows".into()],
        };
        let history = DefaultHistory::new();
        let complete =
            |line: &str| words.complete(line, line.len(), &Context::new(&history)).unwrap();
        assert_eq!(complete("reverse-"), (0, vec!["reverse-step".into()]));
        assert_eq!(complete("print s[r"), (8, vec!["rows".into()]));
    }
}
