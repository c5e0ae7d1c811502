//! The prompt's commands, by name.

use crate::Answer;

/// Each with its short form, what it takes and what it does.
const COMMANDS: [[&str; 4]; 29] = [
    [
        "break",
        "b",
        "LINE [WHO] [if TEST]",
        "Stop at a line, FILE:LINE or function. WHO is `block 3 warp 1 lane 4` or `thread 5`; a TEST is like `i == 5`",
    ],
    ["watch", "", "ELEMENT", "Stop when an element of global or shared memory is written"],
    ["delete", "d", "[NUMBER]", "Remove a breakpoint or a watchpoint, or all"],
    ["run", "r", "", "Start the launch again"],
    ["continue", "c", "[TIMES]", "Go on to the next breakpoint, watchpoint or finding"],
    ["step", "s", "[TIMES]", "Go to this thread's next line, into calls"],
    ["next", "n", "[TIMES]", "The same, over calls"],
    ["finish", "fin", "", "Go on to the caller's next line"],
    ["reverse-continue", "rc", "[TIMES]", "Go back to the last breakpoint, watchpoint or finding"],
    ["reverse-step", "rs", "[TIMES]", "Go back to this thread's last line, into calls"],
    ["reverse-next", "rn", "[TIMES]", "The same, over calls"],
    ["reverse-finish", "", "", "Go back to the line that made this call"],
    [
        "print",
        "p",
        "EXPRESSION",
        "Show a value in this thread. print/x, /d, /u and /f take its bits otherwise",
    ],
    ["lanes", "", "EXPRESSION, ...", "Show values across the warp; - is an inactive lane"],
    ["display", "", "[EXPRESSION, ...]", "Do `lanes` at every stop; with nothing, no longer"],
    ["who", "", "ELEMENT", "List the threads that have written an element, with line and value"],
    ["info", "i", "WHAT", "Show the locals, args, registers, memory, warps or breakpoints"],
    ["backtrace", "bt", "", "Show the calls that led here"],
    ["where", "", "", "The same"],
    ["frame", "f", "[NUMBER]", "Choose one of those calls"],
    ["up", "", "[TIMES]", "Choose the caller"],
    ["down", "", "[TIMES]", "Choose the callee"],
    ["list", "l", "[LINE]", "Show the source"],
    ["block", "", "X,Y,Z", "Go to the first line of a block"],
    ["warp", "", "NUMBER", "Choose a warp of this block"],
    ["lane", "", "NUMBER", "Choose a lane of this warp"],
    ["thread", "t", "X,Y,Z", "Choose a thread of this block"],
    ["help", "h", "", "Show this"],
    ["quit", "q", "", "Leave"],
];

pub const TOPICS: [&str; 7] =
    ["locals", "args", "registers", "memory", "warps", "threads", "breakpoints"];

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command[0])
}

/// By its name, its short form, or a start that no other has. Refuses arguments that it has no use for.
pub fn find(word: &str, arguments: &str) -> Answer<&'static str> {
    let exact = COMMANDS.iter().find(|it| it[0] == word || !word.is_empty() && it[1] == word);
    let started: Vec<_> = COMMANDS.iter().filter(|it| it[0].starts_with(word)).collect();
    let &[name, _, takes, _] = match (exact, &started[..]) {
        (Some(command), _) | (None, &[command]) => command,
        (None, []) => return Err(format!("there is no command `{word}`; `help` lists them")),
        (None, several) => {
            let names: Vec<_> = several.iter().map(|it| it[0]).collect();
            return Err(format!("`{word}` could be {}", names.join(", ")));
        }
    };
    match (takes, arguments) {
        ("", "") => Ok(name),
        ("", _) if name != "help" => Err(format!("`{name}` takes nothing after it")),
        (_, "") if !takes.starts_with('[') => Err(format!("write `{name} {takes}`")),
        _ => Ok(name),
    }
}

pub fn help() -> String {
    let line = |&[name, short, takes, does]: &[&str; 4]| {
        format!("{short:>3}  {:28}{does}\n", format!("{name} {takes}"))
    };
    COMMANDS.iter().map(line).collect()
}
