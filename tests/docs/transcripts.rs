//! A block fenced as `console checked` holds commands, each after `$ `, and their real output.
//! One fenced as `console compiled` does too, and needs the light compiler.

use super::shell::Shell;
use super::{assert_none, excerpt, hold, pages};
use rayon::prelude::*;

const OPENING: &str = "```console checked";
const COMPILED: &str = "```console compiled";

#[test]
fn every_transcript_is_what_the_binary_prints() {
    hold_all(OPENING);
}

mod compiler {
    #[test]
    #[ignore = "needs the light compiler"]
    fn every_compiled_transcript_is_what_the_binary_prints() {
        super::hold_all(super::COMPILED);
    }
}

fn hold_all(opening: &str) {
    let pages: Vec<_> = pages().into_iter().filter(|(_, text)| text.contains(opening)).collect();
    assert!(!pages.is_empty());
    let faults =
        pages.par_iter().filter_map(|(path, text)| hold(path, &replayed(text, opening)).err());
    assert_none(faults.collect());
}

#[test]
fn a_wrong_transcript_is_noticed() {
    let page = |figure: u32, code: u32| {
        format!(
            "Text\n{OPENING}\n$ warplab explain --size 10 \\\n    --block 4\n...\n  \
             launch     <<<{figure}, 4>>>\n...\n$ echo $?\n{code}\n```\n$ warplab unchecked\n"
        )
    };
    assert_eq!(replayed(&page(2, 1), OPENING), page(3, 0));
}

/// The page with true output in its transcripts.
fn replayed(page: &str, opening: &str) -> String {
    let (mut shell, mut lines, mut fresh) = (Shell::new(), page.lines(), String::new());
    while let Some(line) = lines.next() {
        fresh += &format!("{line}\n");
        if line == opening {
            let block: Vec<_> = lines.by_ref().take_while(|&line| line != "```").collect();
            let exchanges = block.chunk_by(|_, next| !next.starts_with("$ "));
            fresh.extend(exchanges.map(|exchange| replay(&mut shell, exchange)));
            fresh += "```\n";
        }
    }
    fresh
}

/// One command, which `\` may continue, and its output.
fn replay(shell: &mut Shell, exchange: &[&str]) -> String {
    let continued = exchange.iter().take_while(|line| line.ends_with('\\')).count();
    let (typed, shown) = exchange.split_at(continued + 1);
    let line: String = typed.iter().map(|line| line.trim_end_matches('\\')).collect();
    let output = shell.run(line.strip_prefix("$ ").expect("a transcript starts with a command"));
    let output: Vec<_> = output.lines().map(str::trim_end).collect();
    let lines = [typed, &excerpt::corrected(shown, &output)].concat();
    lines.iter().map(|line| format!("{line}\n")).collect()
}
