use super::*;
use warplab::Device;
use warplab::internal::Arg;
use warplab_grid::{Axis, Dim3, Extent, Launch};

fn read(formula: &str) -> Result<Expr, Mistake> {
    parse(formula, Type::Number, &[Axis::X])
}

/// Whether `condition` holds on the simulator, with x = 7. `None` if the kernel traps.
fn holds(condition: &str) -> Option<bool> {
    let guard = Some(parse(condition, Type::Truth, &[Axis::X]).expect(condition));
    let (coordinates, offset) = (vec![Expr::Number(7)], Expr::Number(0));
    let kernel = Kernel { coordinates, strides: Vec::new(), guard, offset };
    let device = Device::simulator();
    let loaded = device.load(&kernel.ptx(Effect::Count)).unwrap().kernel(Kernel::NAME).unwrap();
    let data = device.upload("data", &[0u32]).unwrap();
    let report = loaded.launch(1, 1, Arg::list((&data,))).unwrap();
    let holds = report.findings().is_empty().then(|| data.to_vec().unwrap() == [1]);

    let (launch, origin) = (Launch::new(Dim3::line(1), Dim3::line(1)), Dim3::from_fn(|_| 0));
    let thread = Thread { size: Extent::line(1), launch, block_idx: origin, thread_idx: origin };
    let shown = &kernel.working(thread, 1)[1];
    let agreed = holds.map_or("divides by zero".into(), |holds| format!("is {holds}"));
    assert!(shown.contains(&agreed), "the working differs from the PTX: {shown}");
    holds
}

/// rustc says what each formula comes to.
macro_rules! agree {
    ($x:ident: $($formula:expr),* $(,)?) => {
        let $x = std::hint::black_box(7u32);
        $(
            let (text, value): (_, u32) = (stringify!($formula), $formula);
            assert_eq!(holds(&format!("({text}) == {value}")), Some(true), "{text}");
        )*
    };
}

#[test]
#[allow(clippy::all, reason = "the formulas are as people type them, and rustc is their judge")]
fn operators_bind_as_in_rust() {
    agree! { x:
        x + 2 * 3, x * 2 + 3, 100 - x - 3, 100 / x / 2, 100 / x * 2, 100 % x * 3,
        1 << x - 5, x + 1 >> 1, x & 3 + 2, x | 8 ^ 9 & 5, x ^ 1 << 2, 256 >> 1 >> x - 6,
        !x & 0xff, !x.min(3), x.div_ceil(2).max(3) * 2, 2 * x.min(1 + 1), 14u32.div_ceil(x),
        (x & 1 == 1) as u32, (x < 3 || x > 5 && x != 6) as u32, 2 * (x >= 7) as u32,
        !(x <= 7) as u32, ((x > 1) ^ (x > 9)) as u32, ((x > 1) == (x > 9)) as u32,
        if x % 2 == 0 { 1 } else if x > 5 { 2 } else { 3 }, 1 + if x > 9 { x } else { 0b101 },
        1_000 + 0o17 + x,
    }
}

#[test]
fn arithmetic_wraps_and_so_does_the_distance_of_a_shift() {
    for truth in [
        "0 - 1 == 4294967295",
        "x * 0x8000_0000 == 0x8000_0000",
        "4294967295 + x == 6",
        "x << 33 == 14",
        "x >> 32 == 7",
        "x - 8 > 0",
        "4294967295u32.div_ceil(2) == 0x8000_0000",
    ] {
        assert_eq!(holds(truth), Some(true), "{truth}");
    }
}

#[test]
fn a_division_by_zero_traps_only_where_rust_would_reach_it() {
    for (condition, outcome) in [
        ("x / 0 == 0", None),
        ("1 % (x - 7) == 0", None),
        ("x.div_ceil(x - 7) == 0", None),
        ("x != 7 && 1 / (x - 7) == 0", Some(false)),
        ("x == 7 || 1 / (x - 7) == 0", Some(true)),
        ("(x == 7) | (1 / (x - 7) == 0)", None),
        ("x == 7 && 1 / (x - 7) == 0", None),
        ("x != 7 && (x == 7 && 1 / 0 == 0)", Some(false)),
        ("if x == 7 { 3 } else { 1 / (x - 7) } == 3", Some(true)),
        ("if x == 7 { 1 / (x - 7) } else { 3 } == 3", None),
    ] {
        assert_eq!(holds(condition), outcome, "{condition}");
    }
}

#[test]
fn a_stride_sees_the_counters_that_are_in_scope_in_the_source() {
    let formula = |text| parse(text, Type::Number, &Axis::ALL).unwrap();
    // y steps by the x that ended its loop, 2. z steps by the first x, 1, and the last y, 4.
    let kernel = Kernel {
        coordinates: ["1", "0", "0"].map(formula).into(),
        strides: ["1", "x", "x + y"].map(formula).into(),
        guard: None,
        offset: formula("z * height + y"),
    };
    let device = Device::simulator();
    let loaded = device.load(&kernel.ptx(Effect::Count)).unwrap().kernel(Kernel::NAME).unwrap();
    let data = device.upload("data", &[0u32; 24]).unwrap();
    let report = loaded.launch(1, 1, Arg::list((&data, 2u32, 3u32, 8u32))).unwrap();
    assert!(report.findings().is_empty());
    let counts = data.to_vec().unwrap();
    assert_eq!((0..24).filter(|&at| counts[at] > 0).collect::<Vec<_>>(), [0, 2, 15, 17]);
}

#[test]
fn every_spelling_of_cuda_std_is_the_same_name() {
    let plain = read("block_dim.y").unwrap();
    for other in [
        "block_dim().y",
        "block_dim_y()",
        "thread::block_dim_y()",
        " thread :: block_dim ( ) . y\u{a0}",
    ] {
        assert_eq!(read(other).unwrap(), plain, "{other}");
    }
}

#[test]
fn a_mistake_is_marked_and_says_what_to_write() {
    for (formula, marked, advice) in [
        ("2 * threadIdx.x", "threadIdx", "spelt `thread_idx`"),
        ("x + widht", "widht", "width, height"),
        ("thread_idx + 1", "thread_idx", "choose an axis"),
        ("thread_idx.w", "thread_idx.w", "choose an axis"),
        ("x + y", "y", "above it"),
        ("x *", "", "missing here"),
        ("x + * 2", "*", "missing here"),
        ("2 x", "x", "an operator"),
        ("2x", "2x", "2 * x"),
        ("(x + (1)", "(", "never closed"),
        ("x + 1)", ")", "closes nothing"),
        ("x × 2", "×", "`*`"),
        ("x + 1 = 2", "=", "`==`"),
        (" let x = 2;", "let x =", "only what follows"),
        ("let mut i: u32 = x", "let mut i: u32 =", "only what follows"),
        ("x = 2", "x =", "only what follows"),
        ("x += 2", "x +=", "only what follows"),
        ("data[x * 2]", "data", "only the offset"),
        ("*data.add(x) = 1.0;", "*data", "only the offset"),
        ("x < width & x < height", "&", "`&&`"),
        ("x == 0 | x + 1 == n", "|", "`||`"),
        ("x + // one", "", "missing here"),
        ("x;", ";", "one expression"),
        ("-x", "-", "never negative"),
        ("x * 1.5", "1.5", "no fraction"),
        ("4294967296", "4294967296", "4_294_967_295"),
        ("x as usize", "usize", "only cast"),
        ("x.pow(2)", "pow", "`div_ceil`"),
        ("1 + (x < 2)", "(x < 2)", "a number is needed"),
        ("if x { 1 } else { 2 }", "x", "Compare it"),
        ("if 0 < x < 9 { 1 } else { 2 }", "<", "do not chain"),
        ("if x < 9 and x > 1 { 1 } else { 2 }", "and", "`&&`"),
        ("if x < 9 { 1 }", "", "`else`"),
    ] {
        let Mistake { span, message } = read(formula).unwrap_err();
        assert_eq!(&formula[span], marked, "{formula}");
        assert!(message.contains(advice), "{formula}: {message}");
    }
}

#[test]
fn comments_are_passed_over() {
    for commented in ["x / 2 // it's half; x = 1", "/* é */ x /* a */ / 2", "x // a\n / 2"] {
        assert_eq!(read(commented), read("x / 2"), "{commented}");
    }
}

#[test]
fn length_and_depth_have_limits() {
    assert!(read(&format!("x{}", "+x".repeat(149))).is_ok());
    assert_eq!(read(&"é".repeat(302)).unwrap_err().span, 600..604);
    let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    assert!(read(&nested(23)).is_ok());
    for deep in [nested(24), "!".repeat(200), "if ".repeat(90)] {
        assert!(read(&deep).unwrap_err().message.contains("nests at most 24"));
    }
}

#[test]
fn the_source_has_only_what_the_formulas_use() {
    let kernel = Kernel {
        coordinates: vec![read("thread_idx_x()").unwrap()],
        strides: vec![read("block_dim.x").unwrap()],
        guard: parse("(x%2==0)", Type::Truth, &[Axis::X]).ok(),
        offset: read("(1<<2)+x").unwrap(),
    };
    let source = kernel.source(Extent::line(90), Launch::new(Dim3::line(1), Dim3::line(32)));
    let expected = "use cuda_std::prelude::*;

// warplab run kernel.rs write_each --grid 1 --block 32 --arg f32:90=zeros --arg u32=90
#[kernel]
pub unsafe fn write_each(data: *mut f32, n: u32) {
    let thread_idx = thread::thread_idx();
    let block_dim = thread::block_dim();
    let x = thread_idx.x;
    let mut x = x;
    while x < n {
        if x % 2 == 0 {
            *data.add(((1u32 << 2) + x) as usize) = 1.0;
        }
        x += block_dim.x;
    }
}
";
    assert_eq!(source, expected);
}
