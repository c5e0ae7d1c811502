//! One variable taken for its twin: the row for the column, or the height for the width.

use super::{Edit, Kind, Suspects};
use crate::exercises::slips::outline::{Form, Name, Outline, Role, Site};

type Use<'a> = (&'a Site, &'a Name);
type Pair<'a> = [&'a str; 2];

pub fn add(outline: &Outline, suspects: &mut Suspects) {
    let uses = outline.sites.iter().filter_map(|site| match &site.form {
        Form::Variable(name) => Some((site, name)),
        _ => None,
    });
    let uses: Vec<Use> = uses.collect();
    for &(site, name) in &uses {
        for other in &site.scope {
            if let Some((kind, message)) = mix_up(name, other) {
                suspects.add(kind, message, vec![Edit::whole(site, other.text.clone())]);
            }
        }
    }
    for sum in outline.sites.iter().filter(|site| matches!(site.form, Form::Binary { .. })) {
        let within = uses.iter().filter(|(site, _)| sum.bytes.contains(&site.bytes.start));
        swaps(&within.copied().collect::<Vec<_>>(), suspects);
    }
    for statement in uses.chunk_by(|a, b| a.0.statement == b.0.statement).chain([&uses[..]]) {
        swaps(statement, suspects);
    }
}

fn mix_up(has: &Name, needs: &Name) -> Option<(Kind, String)> {
    let (roles, has, needs) = ((has.role, needs.role), &has.text, &needs.text);
    match roles {
        (Role::Size, Role::Size) if has != needs => Some((
            Kind::WrongSize,
            format!("The wrong size: `{has}` stands where `{needs}` belongs."),
        )),
        (
            Role::Position { axis, in_grid },
            Role::Position { axis: other, in_grid: other_in_grid },
        ) => {
            let within = |in_grid| if in_grid { "the whole grid" } else { "the block" };
            match (axis == other, in_grid == other_in_grid) {
                (false, true) => Some((
                    Kind::AxesSwapped,
                    format!(
                        "The wrong axis: `{has}` runs along {axis}, and this needs `{needs}`, which runs along {other}."
                    ),
                )),
                (true, false) => Some((
                    Kind::BlockOrGridIndex,
                    format!(
                        "`{has}` is a place in {}. This needs `{needs}`, the place in {}.",
                        within(in_grid),
                        within(other_in_grid)
                    ),
                )),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Two positions change places, or two sizes, or both, as between row-major and column-major order.
fn swaps(uses: &[Use], suspects: &mut Suspects) {
    let pairs = |kind| {
        let mut pairs: Vec<Pair> = Vec::new();
        for (_, one) in uses {
            for (_, other) in uses.iter().filter(|(_, other)| one.text < other.text) {
                let pair = [&*one.text, &*other.text];
                if mix_up(one, other).is_some_and(|it| it.0 == kind) && !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
        }
        pairs
    };
    let (positions, sizes) = (pairs(Kind::AxesSwapped), pairs(Kind::WrongSize));
    for &[one, other] in positions.iter().chain(&sizes) {
        let message = format!("`{one}` and `{other}` are swapped.");
        suspects.add(Kind::AxesSwapped, message, swapped(uses, &[[one, other]]));
    }
    for &[x, y] in &positions {
        for (site, _) in uses.iter().filter(|(_, name)| name.text == x).take(1) {
            let in_scope = site.scope.iter().filter(|name| name.role == Role::Size);
            for other in in_scope {
                let used =
                    uses.iter().filter(|(_, it)| it.role == Role::Size && it.text != other.text);
                for (_, size) in used {
                    let (size, other) = (&*size.text, &*other.text);
                    let message = format!(
                        "Rows and columns are swapped: `{x}` with `{y}`, and `{size}` with `{other}`."
                    );
                    suspects.add(
                        Kind::AxesSwapped,
                        message,
                        swapped(uses, &[[x, y], [size, other]]),
                    );
                }
            }
        }
    }
}

fn swapped(uses: &[Use], pairs: &[Pair]) -> Vec<Edit> {
    let edit = |&(site, name): &Use| {
        let [one, other] = *pairs.iter().find(|pair| pair.contains(&&*name.text))?;
        Some(Edit::whole(site, if name.text == one { other } else { one }.into()))
    };
    uses.iter().filter_map(edit).collect()
}
