//! One of `thread`'s numbers taken for another, or left out.

use super::{Edit, Kind, Suspects};
use crate::exercises::slips::outline::{Bytes, Form, Outline, Site, axis_named};
use warplab_grid::Axis;

const MEANINGS: [(&str, &str); 4] = [
    ("thread_idx", "the thread's place in its block"),
    ("block_idx", "the block's place in the grid"),
    ("block_dim", "the number of threads in a block"),
    ("grid_dim", "the number of blocks in the grid"),
];

/// A call such as `block_dim_x()`, or a field such as `.x`, which has no family.
struct Mention<'a> {
    site: &'a Site,
    word: &'a Bytes,
    family: Option<&'a str>,
    axis: Axis,
}

impl Mention<'_> {
    fn along(&self, axis: Axis) -> String {
        self.family.map_or(axis.to_string(), |family| format!("{family}_{axis}"))
    }
}

pub fn add(outline: &Outline, suspects: &mut Suspects) {
    let mentions: Vec<_> = outline.sites.iter().filter_map(|it| mention(outline, it)).collect();
    confusions(outline, &mentions, suspects);
    axes(outline, &mentions, suspects);
    mentions.iter().for_each(|mention| omissions(mention, suspects));
    for site in &outline.sites {
        match &site.form {
            Form::Call { function } if outline.text(function) == "index_1d" => suspects.add(
                Kind::BlockOrGridIndex,
                "`index_1d` counts through the whole grid. This needs the thread's place in its block, `thread_idx_x`.".into(),
                vec![Edit::whole(site, call("thread_idx", Axis::X))],
            ),
            Form::Number => fixed_block_size(outline, site, suspects),
            _ => {}
        }
    }
}

fn mention<'a>(outline: &Outline<'a>, site: &'a Site) -> Option<Mention<'a>> {
    match &site.form {
        Form::Call { function: word } => {
            let (family, axis) = outline.text(word).rsplit_once('_')?;
            MEANINGS.iter().find(|known| known.0 == family)?;
            Some(Mention { site, word, family: Some(family), axis: axis_named(axis)? })
        }
        Form::Field { member: word } => {
            Some(Mention { site, word, family: None, axis: axis_named(outline.text(word))? })
        }
        _ => None,
    }
}

fn call(family: &str, axis: Axis) -> String {
    format!("cuda_std::thread::{family}_{axis}()")
}

fn confusions(outline: &Outline, mentions: &[Mention], suspects: &mut Suspects) {
    for (has, meaning) in MEANINGS {
        for (needs, needed_meaning) in MEANINGS.into_iter().filter(|other| other.0 != has) {
            for Mention { site, word, axis, .. } in
                mentions.iter().filter(|it| it.family == Some(has))
            {
                suspects.add(
                    Kind::WrongBuiltIn,
                    format!("`{has}` is {meaning}. This needs `{needs}`, {needed_meaning}."),
                    vec![Edit::part(outline, site, word, &format!("{needs}_{axis}"))],
                );
            }
        }
    }
}

fn axes(outline: &Outline, mentions: &[Mention], suspects: &mut Suspects) {
    let edit = |it: &Mention, axis| Edit::part(outline, it.site, it.word, &it.along(axis));
    let is_used = |axis| axis != Axis::Z || mentions.iter().any(|it| it.axis == Axis::Z);
    for mention in mentions {
        for axis in Axis::ALL.into_iter().filter(|&axis| axis != mention.axis && is_used(axis)) {
            let (has, needs) = (mention.along(mention.axis), mention.along(axis));
            let dot = if mention.family.is_some() { "" } else { "." };
            let message =
                format!("The wrong axis: `{dot}{has}` stands where `{dot}{needs}` belongs.");
            suspects.add(Kind::AxesSwapped, message, vec![edit(mention, axis)]);
        }
    }
    let mut families: Vec<_> = mentions.iter().map(|it| it.family).collect();
    families.sort();
    families.dedup();
    for (one, other) in [(Axis::X, Axis::Y), (Axis::X, Axis::Z), (Axis::Y, Axis::Z)] {
        // In one family, or in all.
        for family in families.iter().map(Some).chain([None]) {
            let chosen =
                mentions.iter().filter(|it| family.is_none_or(|&family| it.family == family));
            let chosen: Vec<_> = chosen.filter(|it| [one, other].contains(&it.axis)).collect();
            if chosen.iter().any(|it| it.axis != chosen[0].axis) {
                let swap = |it: &&Mention| edit(it, if it.axis == one { other } else { one });
                let message = format!(
                    "The axes are swapped: each of these has {one} for {other}, or {other} for {one}."
                );
                suspects.add(Kind::AxesSwapped, message, chosen.iter().map(swap).collect());
            }
        }
    }
}

fn omissions(&Mention { site, family, axis, .. }: &Mention, suspects: &mut Suspects) {
    let [thread, block, threads, blocks] = MEANINGS.map(|(family, _)| call(family, axis));
    let (kind, message, text) = match family {
        Some("thread_idx") => (
            Kind::BlockOffset,
            "`thread_idx` starts again from 0 in every block. Add the threads of the blocks before, `block_idx * block_dim`.",
            format!("{block} * {threads} + {thread}"),
        ),
        Some("block_idx") => (
            Kind::BlockOffset,
            "`block_idx` counts blocks, not threads. Multiply it by the threads in a block, `block_dim`.",
            format!("{block} * {threads}"),
        ),
        Some("block_dim") => (
            Kind::Stride,
            "`block_dim` is the threads of one block. This needs those of the whole grid, `grid_dim * block_dim`.",
            format!("{blocks} * {threads}"),
        ),
        Some("grid_dim") => (
            Kind::Stride,
            "`grid_dim` counts blocks. This needs the threads of the whole grid, `grid_dim * block_dim`.",
            format!("{blocks} * {threads}"),
        ),
        _ => return,
    };
    suspects.add(kind, message.into(), vec![Edit::whole(site, text)]);
}

fn fixed_block_size(outline: &Outline, site: &Site, suspects: &mut Suspects) {
    let text = outline.text(&site.bytes);
    if text
        .parse()
        .is_ok_and(|number: u32| (4..=1024).contains(&number) && number.is_multiple_of(4))
    {
        for axis in [Axis::X, Axis::Y] {
            suspects.add(
                Kind::FixedBlockSize,
                format!("{text} is taken for the block's size, which differs from launch to launch. Ask `block_dim_{axis}()`."),
                vec![Edit::whole(site, format!("{} as _", call("block_dim", axis)))],
            );
        }
    }
}
