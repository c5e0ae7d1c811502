//! Each link to the playground opens what it promises. The promise is the link's title, which must
//! be the start of a line that the playground shows.

use super::{assert_none, links, pages};
use crate::support::root;
use std::path::Path;

/// `.ci/playground.py` writes it in `docs`, and git does not hold it.
pub const FILE: &str = "warplab-playground.html";

#[test]
fn every_link_to_the_playground_opens_what_its_title_promises() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for (page, text) in pages() {
        for link in links(&text).filter(|link| link.target.contains(FILE)) {
            count += 1;
            let fault = check(&page, link.target, link.title).err();
            faults.extend(fault.map(|it| format!("{}: {}: {it}", page.display(), link.target)));
        }
    }
    assert_none(faults);
    assert!(count > 0);
}

#[test]
fn a_broken_promise_is_noticed() {
    let page = root().join("docs/guide/README.md");
    let holds = |way: &str, state: &str, title| {
        check(&page, &format!("{way}{FILE}#{state}"), title).is_ok()
    };
    assert!(holds("../", "v=1", Some("Missed: none")));
    assert!(!holds("../", "v=1&grid=1", Some("Missed: none")));
    assert!(!holds("../", "v=1&gird=1", Some("Missed: none")));
    assert!(!holds("../", "size=9", Some("Missed: none")));
    assert!(!holds("../", "v=1", None));
    assert!(!holds("./", "v=1", Some("Missed: none")));
}

fn check(page: &Path, target: &str, title: Option<&str>) -> Result<(), String> {
    let (way, state) = target.split_once(&format!("{FILE}#")).ok_or("it names no example")?;
    let folder = page.parent().unwrap().join(way).canonicalize().ok();
    if folder != root().join("docs").canonicalize().ok() {
        return Err("the playground is built in docs".into());
    }
    if !state.starts_with("v=") {
        return Err("it has no version".into());
    }
    let (promise, shown) = (title.ok_or("it has no title")?, warplab_playground::describe(state)?);
    let is_kept = shown.iter().any(|line| line.starts_with(promise));
    is_kept.then_some(()).ok_or(format!("no {promise:?} in {shown:#?}"))
}
