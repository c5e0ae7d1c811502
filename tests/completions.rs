//! `warplab completions`

use crate::support::{Finish, assert_mentions, warplab};

#[test]
fn every_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = warplab(&format!("completions {shell}")).finish().exits(0).stdout;
        assert_mentions(&script, &["matrix-add", "watch", "no-checks"]);
    }
}

#[test]
fn an_unknown_shell_is_told_the_known_ones() {
    assert_mentions(
        &warplab("completions csh").fails_with("usage"),
        &["csh", "bash", "powershell"],
    );
}
