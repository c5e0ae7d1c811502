//! `warplab --help`

use crate::support::{Finish, assert_mentions, warplab};

#[test]
fn every_command_is_under_a_heading() {
    let help = warplab("--help").finish().exits(0).stdout;
    assert_mentions(&help, &["See a kernel run:\n  scale ", "Set up:\n  doctor ", "--device"]);
    // clap lists there any command that no group names.
    assert!(!help.contains("Commands:"), "{help}");
    assert_eq!(warplab("help").finish().exits(0).stdout, help);
    assert_eq!(
        warplab("").env_remove("WARPLAB_DEVICE").finish().exits(2).stderr.lines().count(),
        help.lines().count()
    );
}

#[test]
fn a_command_keeps_its_own_help() {
    for words in ["help scale", "scale --help"] {
        assert_mentions(&warplab(words).finish().exits(0).stdout, &["warplab scale", "--factor"]);
    }
}
