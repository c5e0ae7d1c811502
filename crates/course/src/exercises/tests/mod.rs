//! The grader and the solutions, from their committed PTX and so with no compiler.

mod fairness;
mod format;
mod grading;
mod reference;
mod released;

use super::case_run::{CaseRun, Staged};
use super::{Case, Course, Reason, launch};
use warplab::internal::Program;

fn solutions() -> Program {
    let ptx = include_bytes!("../../../../../exercises/ptx/exercises.ptx");
    Program::parse("exercises.ptx", warplab_text::decode(ptx)).unwrap()
}

/// Holds what `run` leaves in the last buffer against the CPU, for each case of each exercise.
fn solutions_match_the_reference(run: impl Fn(&str, &Case, &[Vec<u8>]) -> Vec<Vec<u8>>) {
    let program = solutions();
    for exercise in Course::load(None).unwrap().exercises {
        for case in exercise.spec.cases.iter().chain(&exercise.spec.edges) {
            let case = &launch::chosen_by(&exercise, &program, case).unwrap();
            if !case.is_launched() {
                assert!(case.arrays().any(|array| array.len() == 0), "{}", exercise.name);
                continue;
            }
            let (name, before) = (&exercise.name, case.contents());
            let actual = reference::numbers(case, &run(name, case, &before)).pop().unwrap();
            let (wanted, most) = (reference::result(name, case, &before), exercise.spec.tolerance);
            let is_near = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= most;
            assert!(
                actual.len() == wanted.len() && actual.iter().zip(&wanted).all(is_near),
                "{name}, {:?}: {actual:?}, not {wanted:?}",
                case.launch
            );
        }
    }
}

#[test]
fn each_solution_gives_what_the_cpu_does() {
    let program = solutions();
    solutions_match_the_reference(|name, case, contents| {
        let run = CaseRun::run(&program, name, case, contents, None).unwrap();
        assert_eq!(run.observed.findings, [], "{name}");
        run.contents
    });
}

#[test]
fn each_exercise_is_complete() {
    let exercises = Course::load(None).unwrap().exercises;
    assert!(exercises.len() >= 40);
    for exercise in exercises {
        let (name, spec) = (&exercise.name, &exercise.spec);
        let wrong = spec.attempts.iter().filter(|attempt| attempt.verdict != Reason::Pass);
        assert!(wrong.count() >= 2 && spec.hints.len() >= 3 && spec.cases.len() >= 3, "{name}");
        let varies = spec.cases.iter().any(|case| case.launch.block != spec.cases[0].launch.block);
        assert!(varies || spec.launch.is_some(), "{name}");
        for attempt in &spec.attempts {
            attempt.source(&exercise.solution).unwrap();
            assert_ne!(attempt.verdict, Reason::CompileError, "{name}");
        }
    }
}

mod gpu {
    use super::*;
    use warplab::Device;

    #[test]
    #[ignore = "needs a GPU"]
    fn each_solution_gives_what_the_cpu_does() {
        let gpu = Device::gpu().unwrap();
        let program = solutions();
        solutions_match_the_reference(|name, case, contents| {
            let staged = Staged::new(&gpu, &program, name, case, contents).unwrap();
            staged.call.run().unwrap();
            println!("{name}: grid {}, block {}", case.launch.grid, case.launch.block);
            staged.contents().unwrap()
        });
    }
}
