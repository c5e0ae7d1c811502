//! Calls a program's `launch`, through the kernel that the appendix gives it.

use super::LaunchSpec;
use super::gpu::size;
use crate::exercises::case::{Case, Param, Values};
use crate::exercises::case_run::CaseRun;
use crate::exercises::run_limit::RunLimit;
use crate::exercises::{Error, Exercise};
use warplab::internal::Program;
use warplab_grid::{Dim3, Launch};
use warplab_sim::finding::Finding;

pub fn kernel_name(exercise: &str) -> String {
    format!("{exercise}_launch")
}

/// What came of one call.
pub struct Called {
    /// The case, with the launch that was chosen for it.
    pub case: Case,
    /// Why the function did not return.
    pub errors: Vec<Finding>,
    pub printed: String,
}

pub fn call(
    name: &str,
    spec: &LaunchSpec,
    program: &Program,
    case: &Case,
) -> Result<Called, Error> {
    let (asking, limit) = (asking(spec, case), RunLimit::FOR_LAUNCH_FUNCTION);
    let run = CaseRun::run(program, &kernel_name(name), &asking, &asking.contents(), Some(limit))?;
    let [gx, gy, gz, bx, by, bz, shared_bytes] = bytemuck::pod_read_unaligned(&run.contents[0]);
    let errors: Vec<_> = run.observed.findings.into_iter().filter(Finding::is_error).collect();
    let mut case = case.clone();
    if errors.is_empty() {
        let (grid, block) = (Dim3::new(gx, gy, gz), Dim3::new(bx, by, bz));
        case.launch = Launch { grid, block, shared_bytes };
    }
    Ok(Called { case, errors, printed: run.observed.output })
}

/// The case as this program launches it, which may be not at all.
pub fn chosen_by(exercise: &Exercise, program: &Program, case: &Case) -> Result<Case, Error> {
    match &exercise.spec.launch {
        Some(spec) => Ok(call(&exercise.name, spec, program, case)?.case),
        None => Ok(case.clone()),
    }
}

/// The kernel and the case that a miss's findings came from. With no launch, that was `launch`.
pub fn as_run(exercise: &Exercise, case: &Case) -> (String, Case) {
    match exercise.spec.launch.as_ref().filter(|_| !case.is_launched()) {
        Some(spec) => (kernel_name(&exercise.name), asking(spec, case)),
        None => (exercise.name.clone(), case.clone()),
    }
}

/// The call as a case of its own: one thread, the numbers, and a buffer for the answer.
fn asking(spec: &LaunchSpec, case: &Case) -> Case {
    let (mut params, mut values) = (Vec::new(), Values::from([("words".into(), 7.into())]));
    for (place, taken) in spec.takes.iter().enumerate() {
        let name = format!("given_{place}");
        values.insert(name.clone(), size(&case.values, taken).to_string().into());
        params.push(toml::toml! { name = name type = "u64" });
    }
    params
        .push(toml::toml! { name = "chosen" type = "*mut u32" shape = ["words"] start = "zeros" });
    let params: Vec<Param> = toml::Value::from(params).try_into().expect("they are parameters");
    let one_thread = Launch::new(Dim3::line(1), Dim3::line(1));
    Case::with_launch(&params, values, one_thread, &|_| false).expect("each has a value that fits")
}
