//! The cases that the grader makes from an exercise's own, with other inputs.

use super::inputs::Extreme;
use super::judge::{Judge, Judgement};
use super::{Case, Error, compare};

/// A larger case is not run again, since a learner is waiting.
const MOST_ELEMENTS: usize = 4096;

/// The usual inputs never change, so their results could be pasted into an answer. Such an answer
/// fails on all other inputs. One that computes is right on some, and so owes nothing to the draw.
const DRAWS: usize = 32;

pub fn failure(judge: &Judge) -> Result<Option<Judgement>, Error> {
    let random = judge.exercise.spec.cases.iter().filter(|case| case.has_random_inputs());
    let is_small = |(place, case): &(usize, &Case)| *place == 0 || case.elements() <= MOST_ELEMENTS;
    let cases: Vec<&Case> = random.enumerate().filter(is_small).map(|(_, case)| case).collect();
    let ends = cases.first().into_iter().chain(cases.iter().skip(1).next_back());
    for case in ends.flat_map(|case| Extreme::ALL.map(|extreme| case.at(extreme))) {
        if let Some(failed) = fails(judge, &case)? {
            return Ok(Some(failed));
        }
    }
    for case in cases {
        let draws = (0..DRAWS).map(|_| fails(judge, &case.redrawn()));
        let mut failures: Vec<_> = draws.map_while(Result::transpose).collect::<Result<_, _>>()?;
        if failures.len() == DRAWS {
            return Ok(failures.pop());
        }
    }
    Ok(None)
}

/// The exercise's author never saw this case. It counts only if their solution takes it well.
fn fails(judge: &Judge, case: &Case) -> Result<Option<Judgement>, Error> {
    match judge.case(case, compare::is_exact) {
        Ok((miss, output)) => {
            Ok(miss.filter(|miss| !miss.is_waste()).map(|miss| Judgement::Miss(miss, output)))
        }
        Err(Error::Input(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
