//! Which launches run on all cores, and that they give what a run in index order gives.

use super::HEADER;
use fastrand::Rng;
use warplab_grid::{Dim3, Launch};
use warplab_sim::finding::Finding;
use warplab_sim::observe::{LaunchInfo, Observer, Order, Watcher};
use warplab_sim::{Config, Options, Simulator};

/// Notes each attempt at the launch, and can turn down those that are parallel.
struct Attempts {
    orders: Vec<Order>,
    insist_on_order: bool,
}

struct Idle;

impl Observer for Idle {
    fn finish(self: Box<Self>) {}
}

impl Watcher for Attempts {
    fn begin(&mut self, _: &LaunchInfo, order: Order) {
        self.orders.push(order);
    }

    fn observer(&self) -> Box<dyn Observer + '_> {
        Box::new(Idle)
    }

    fn needs_serial(&self) -> bool {
        self.insist_on_order
    }
}

const BLOCKS: u32 = 70;
const THREADS: u32 = 48;

/// Runs `body` with `%x` loaded from `%in`, and with `%out` as a second buffer of zeros.
fn run(body: &str, insist_on_order: bool) -> (Vec<Order>, (Vec<u8>, Vec<Finding>)) {
    let text = format!(
        "{HEADER}.entry k(.param .u64 in, .param .u64 out) {{
            .reg .pred %p; .reg .b32 %r, %i, %x, %unread; .reg .b64 %in, %out, %rd;
            ld.param.u64 %in, [in]; ld.param.u64 %out, [out];
            mov.u32 %i, %ctaid.x; mov.u32 %r, %tid.x; mad.lo.u32 %i, %i, {THREADS}, %r;
            mad.wide.u32 %rd, %i, 4, %in; ld.global.u32 %x, [%rd];
            {body}
        }}"
    );
    let mut sim = Simulator::new(Config::default());
    let kernel = sim.load(&text).unwrap().kernel("k").unwrap();
    let (mut rng, threads) = (Rng::with_seed(1), BLOCKS * THREADS);
    let mut bytes: Vec<u8> = (0..threads).flat_map(|_| rng.f32().to_le_bytes()).collect();
    let buffers = ["in", "out"].map(|name| sim.allocate(name, bytes.len() as u64).unwrap());
    sim.write(buffers[0], &bytes).unwrap();
    sim.fill(buffers[1], &[0], bytes.len() as u64).unwrap();
    let mut attempts = Attempts { orders: Vec::new(), insist_on_order };
    let options = Options { watcher: Some(&mut attempts), ..Options::default() };
    let launch = Launch::new(Dim3::line(BLOCKS), Dim3::line(THREADS));
    let params = buffers.map(u64::to_le_bytes).concat();
    let findings = sim.launch(&kernel, launch, &params, options).unwrap().findings;
    sim.read(buffers[1], &mut bytes).unwrap();
    (attempts.orders, (bytes, findings))
}

#[track_caller]
fn assert_runs(expected: &[Order], body: &str) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let (orders, results) = pool.install(|| run(body, false));
    assert_eq!(orders, expected, "{body}");
    let (orders, in_order) = run(body, true);
    assert_eq!(orders.last(), Some(&Order::Serial));
    assert_eq!(results.1, in_order.1, "{body}");
    assert!(results.0 == in_order.0, "{body}");
}

const SOME: &str = "and.b32 %r, %x, 0x300; setp.eq.u32 %p, %r, 0;\n";

#[test]
fn atomics_whose_results_are_unused_run_in_parallel() {
    for body in [
        "red.global.add.f32 [%out], %x;",
        "atom.add.f32 %unread, [%out], 0f3e99999a; red.max.u32 [%out+4], %i;",
        "and.b32 %r, %x, 63; mad.wide.u32 %rd, %r, 4, %out; red.global.add.u32 [%rd], 1;",
        "atom.global.exch.b32 %unread, [%out], %i;",
        // Long enough for the warps to take turns.
        "mov.u32 %r, 0; L: red.global.add.f32 [%out], %x; add.u32 %r, %r, 1; setp.lt.u32 %p, %r, 300; @%p bra L;",
    ] {
        assert_runs(&[Order::Parallel], body);
    }
}

#[test]
fn flag_stores_run_in_parallel() {
    for stores in [
        "@%p st.global.u32 [%out], 1;",
        "@%p st.volatile.global.u32 [%out], 1;",
        "@%p st.global.u32 [%out], 1;\nbar.sync 0;\n@!%p st.global.u8 [%out], 1;",
        "@%p st.global.u32 [%out], 1;\nst.global.u32 [%in+-4], 0;\n@!%p st.global.u32 [%out], 2;",
        "setp.eq.u32 %p, %i, 3000; @%p st.global.u32 [%out], 1;",
    ] {
        assert_runs(&[Order::Parallel], &format!("{SOME}{stores}"));
    }
}

#[test]
fn a_store_of_differing_or_undefined_values_is_no_flag() {
    let shuffled = "mov.u32 %unread, 0; setp.lt.u32 %p, %r, 32; @!%p ret;
        shfl.sync.bfly.b32 %unread, %i, 1, 31, -1; st.global.u32 [%out], %unread;";
    let unset = ".reg .b32 %size, %maybe; setp.ne.u32 %p, %i, 9999; @%p bra STORE;
        mov.u32 %size, %ntid.x; add.u32 %maybe, %size, 1; STORE: st.global.u32 [%out], %maybe;";
    for body in [shuffled, unset] {
        assert_runs(&[Order::Parallel, Order::Serial], body);
    }
}

#[test]
fn a_wrong_guess_costs_one_more_parallel_run() {
    let late_write = "setp.gt.u32 %p, %i, 2000; @%p st.global.u32 [%rd], 0;";
    let no_flag = "mad.wide.u32 %rd, %i, 4, %out; st.global.u32 [%rd], %x;
        setp.eq.u32 %p, %i, 0; @%p st.global.u32 [%out], 1;";
    [late_write, no_flag].into_iter().for_each(|body| assert_runs(&[Order::Parallel; 2], body));
}

#[test]
fn what_depends_on_the_order_of_blocks_runs_in_order() {
    use Order::{Parallel, Serial};
    assert_runs(&[Serial], "atom.global.add.u32 %r, [%out], 1; red.global.xor.b32 [%out+4], %r;");
    for body in [
        "atom.add.u32 %r, [%out], 1; red.global.xor.b32 [%out+4], %r;",
        "red.global.add.u32 [%out], 1; setp.eq.u32 %p, %i, 2000; @%p st.global.u32 [%out], %x;",
        "red.global.add.u32 [%out], 1; red.global.add.u64 [%out], 1;",
        "membar.gl; st.volatile.global.u32 [%out], 1;",
    ] {
        assert_runs(&[Parallel, Serial], body);
    }
    let late_race = "setp.eq.u32 %p, %i, 2000; @%p st.global.u32 [%rd+-4000], %x;";
    assert_runs(&[Parallel, Parallel, Serial], late_race);
}

#[test]
fn a_log_that_fills_up_is_applied_in_its_turn() {
    let body =
        "div.u32 %r, %i, 48; sub.u32 %r, %r, 8; setp.gt.u32 %p, %r, 1; @%p ret; mov.u32 %r, 0;
        L: red.global.add.f32 [%out], %x; add.u32 %r, %r, 1; setp.lt.u32 %p, %r, 45000; @%p bra L;";
    assert_runs(&[Order::Parallel], body);
}
