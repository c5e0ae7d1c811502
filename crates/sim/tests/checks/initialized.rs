//! Which bytes count as written, from one launch to the next.

use crate::engine::case;
use warplab_grid::{Dim3, Launch};
use warplab_sim::{Config, Options, Simulator};

const READ: &str = "ld.global.u32 %r1, [%at]; setp.eq.u32 %p1, %r1, 0; @%p1 ret;";
const WRITE: &str = "st.global.u32 [%at], %t;";

/// The threads that use unwritten bytes, when each of `threads` runs `body` on its word.
fn launch(sim: &mut Simulator, body: &str, buffer: u64, threads: u32, checks: bool) -> u64 {
    let kernel = sim.load(&case(1, threads, body).text()).unwrap().kernel("k").unwrap();
    let shape = Launch::new(Dim3::line(1), Dim3::line(threads));
    let options = Options { checks, ..Options::default() };
    let outcome = sim.launch(&kernel, shape, &buffer.to_le_bytes(), options).unwrap();
    outcome.findings.iter().map(|finding| finding.count).sum()
}

#[test]
fn writes_by_the_host_and_by_earlier_launches_count_to_the_byte() {
    let sim = &mut Simulator::new(Config::default());
    let buffer = sim.allocate("a", 400).unwrap();
    assert_eq!(launch(sim, READ, buffer, 100, true), 100);
    sim.write(buffer + 121, &[0; 14]).unwrap();
    assert_eq!(launch(sim, READ, buffer, 100, true), 98);
    launch(sim, WRITE, buffer, 20, true);
    assert_eq!(launch(sim, READ, buffer, 100, true), 78);
    launch(sim, WRITE, buffer, 100, true);
    assert_eq!(launch(sim, READ, buffer, 100, true), 0);
}

#[test]
fn a_copy_carries_the_gaps_along() {
    let sim = &mut Simulator::new(Config::default());
    let [from, to] = ["from", "to"].map(|name| sim.allocate(name, 400).unwrap());
    sim.write(from + 40, &[0; 200]).unwrap();
    sim.write(to, &[0; 400]).unwrap();
    sim.copy(to + 100, from + 20, 280).unwrap();
    assert_eq!(launch(sim, READ, to, 100, true), 5 + 15);
}

#[test]
fn what_an_unchecked_launch_wrote_is_not_blamed_later() {
    let sim = &mut Simulator::new(Config::default());
    let buffer = sim.allocate("a", 400).unwrap();
    launch(sim, WRITE, buffer, 100, false);
    assert_eq!(launch(sim, READ, buffer, 100, true), 0);
}

#[test]
fn an_exchange_reads_only_if_its_result_is_used() {
    for (then, blamed) in [("", 0), ("st.global.u32 [%data], %r1;", 1)] {
        let sim = &mut Simulator::new(Config::default());
        let buffer = sim.allocate("a", 4).unwrap();
        let body = format!("atom.global.exch.b32 %r1, [%data], 1; {then}");
        assert_eq!(launch(sim, &body, buffer, 1, true), blamed);
    }
}

#[test]
fn padding_that_is_copied_stays_unwritten() {
    let sim = &mut Simulator::new(Config::default());
    let buffer = sim.allocate("a", 16).unwrap();
    sim.write(buffer, &[0; 5]).unwrap();
    let copy = "ld.global.u64 %rd1, [%data]; st.global.u64 [%data+8], %rd1;";
    assert_eq!(launch(sim, copy, buffer, 1, true), 0);
    let pattern = sim.unwritten(buffer, 16).unwrap().pattern.unwrap();
    assert_eq!(pattern.to_string(), "the last 3 of every 8");
}

#[test]
fn a_launch_that_is_run_again_forgets_what_it_wrote() {
    let sim = &mut Simulator::new(Config::default());
    let buffer = sim.allocate("a", 404).unwrap();
    // The blocks collide, so the launch starts over.
    let body = "ld.global.u32 %r1, [%at]; add.u32 %r1, %r1, 1; st.global.u32 [%at], %r1;
        st.global.u32 [%data+400], %b;";
    let kernel = sim.load(&case(1, 1, body).text()).unwrap().kernel("k").unwrap();
    let shape = Launch::new(Dim3::line(100), Dim3::line(1));
    let outcome = sim.launch(&kernel, shape, &buffer.to_le_bytes(), Options::default()).unwrap();
    assert_eq!(outcome.findings.iter().map(|it| it.count).collect::<Vec<_>>(), [100, 99]);
}
