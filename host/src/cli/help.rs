//! The list of commands in `--help`, under headings, which clap has only for options.

use crate::render::text::paint;
use clap::Command;

const GROUPS: &[(&str, &[&str])] = &[
    ("See a kernel run", &["scale", "add", "matrix-add", "volume", "reduce", "transpose"]),
    ("Learn", &["learn", "pitfall", "explain", "quiz"]),
    ("Write and check your own", &["new", "build", "run", "debug", "exec"]),
    ("Make it fast", &["occupancy", "tune", "bench", "overhead"]),
    ("Set up", &["doctor", "devices", "toolchain", "completions"]),
];

/// Only for printing help: it hides the commands from clap's own list, and so from its other messages.
pub fn grouped(mut whole: Command) -> Command {
    let (heading, literal) = (*whole.get_styles().get_header(), *whole.get_styles().get_literal());
    let width = whole.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{}\n", paint(heading, format_args!("{title}:")));
        for name in *names {
            whole = whole.mut_subcommand(name, |command| {
                let about = command.get_about().map(ToString::to_string).unwrap_or_default();
                list += &format!("  {}  {about}\n", paint(literal, format!("{name:width$}")));
                command.hide(true)
            });
        }
        list += "\n";
    }
    whole
        .help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{{all-args}}{{after-help}}"
        ))
        .override_usage(format!("{} [OPTIONS] <COMMAND>", paint(literal, "warplab")))
        .after_help("`warplab help COMMAND` lists a command's options.")
}
