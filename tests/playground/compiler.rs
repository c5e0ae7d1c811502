//! The kernel that the formula box gives to copy does what the box's own PTX does.

use crate::support::{Finish, warplab};
use fastrand::Rng;
use std::fs;
use std::process::Command;
use warplab::internal::Arg;
use warplab::{Device, FindingKind, Module};
use warplab_grid::{Axis, Dim3, Extent, Launch};
use warplab_playground::formula::{Effect, Expr, Kernel, Type, parse};
use warplab_toolchain::{Compiler, Toolchain};

const KERNELS: usize = 120;
const SIZE: Extent = Extent::new(13, 7, 3);
const LAUNCH: Launch = Launch::new(Dim3::new(2, 2, 1), Dim3::new(5, 3, 2));

/// Writes formulas with every operator, and parentheses only now and then.
struct Writer {
    rng: Rng,
    known: &'static [Axis],
}

impl Writer {
    fn pick(&mut self, words: &str) -> String {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap().into()
    }

    fn number(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 5 } else { 16 }) {
            0 => self.pick("0 1 2 3 5 8 31 32 33 0x8000_0000 4294967295"),
            1 => self.pick("width height depth n"),
            2 if !self.known.is_empty() => self.rng.choice(self.known).unwrap().to_string(),
            2..=4 => {
                self.pick("thread_idx. thread_idx. block_idx. block_dim. grid_dim.")
                    + &self.pick("x y z")
            }
            5 => format!("!({})", self.number(below)),
            6 => format!(
                "({}).{}({})",
                self.number(below),
                self.pick("min max div_ceil"),
                self.number(below)
            ),
            7 => format!("({}) as u32", self.truth(below)),
            8 => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.truth(below),
                self.number(below),
                self.number(below)
            ),
            9 => format!("({})", self.number(below)),
            _ => {
                let sign = self.pick("+ + + - - * * / % << >> & | ^");
                format!("{} {sign} {}", self.number(below), self.number(below))
            }
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 1 } else { 6 }) {
            0..=2 => format!(
                "{} {} {}",
                self.number(below),
                self.pick("< <= > >= == !="),
                self.number(below)
            ),
            3 => format!(
                "!({}) {} ({})",
                self.truth(below),
                self.pick("& | ^ == <"),
                self.truth(below)
            ),
            _ => format!("{} {} {}", self.truth(below), self.pick("&& ||"), self.truth(below)),
        }
    }

    /// `frame` keeps most values within the array, with `_` for the formula.
    fn formula(&mut self, frame: &str, depth: u32) -> Expr {
        let text = frame.replace('_', &self.number(depth));
        parse(&text, Type::Number, self.known).expect(&text)
    }

    fn kernel(&mut self) -> Kernel {
        let (rank, mut coordinates) = (self.rng.usize(1..=3), Vec::new());
        for known in 0..rank {
            self.known = &Axis::ALL[..known];
            let frame = if self.rng.bool() { "_" } else { "(_) % 7" };
            coordinates.push(self.formula(frame, 2));
        }
        self.known = &Axis::ALL[..rank];
        let loops = if self.rng.u8(..3) == 0 { rank } else { 0 };
        // An outer loop's stride can see an inner loop's counter.
        let frames = ["1 + (_) % 4", "1 + (x + (_)) % 4", "1 + (x + y + (_)) % 4"];
        let strides = frames[..loops].iter().map(|frame| self.formula(frame, 1)).collect();
        let guard = self.rng.bool().then(|| self.truth(2));
        let guard = guard.map(|text| parse(&text, Type::Truth, self.known).expect(&text));
        let frame = if self.rng.u8(..4) == 0 { "_" } else { "(_) % 271 + x % 3" };
        Kernel { coordinates, strides, guard, offset: self.formula(frame, 3) }
    }
}

#[derive(Debug, PartialEq)]
enum Behaviour {
    Panics,
    Writes { elements: Vec<usize>, overruns: bool },
}

fn behaviour(device: &Device, module: &Module, name: &str, kernel: &Kernel) -> Behaviour {
    let data = device.upload("data", &vec![0f32; SIZE.count().unwrap() as usize]).unwrap();
    let sizes = kernel.parameters().into_iter().flat_map(|size| Arg::list((size.of(SIZE),)));
    let arguments: Vec<_> = Arg::list((&data,)).into_iter().chain(sizes).collect();
    let [grid, block] = [LAUNCH.grid, LAUNCH.block].map(|Dim3 { x, y, z }| (x, y, z));
    let report = module.kernel(name).unwrap().launch(grid, block, arguments).unwrap();
    let found = |kind| report.findings().iter().any(|finding| finding.kind() == kind);
    if found(FindingKind::Trap) {
        return Behaviour::Panics;
    }
    let values = data.to_vec().unwrap();
    let elements = (0..values.len()).filter(|&i| values[i] == 1.0).collect();
    Behaviour::Writes { elements, overruns: found(FindingKind::OutOfBounds) }
}

fn kernels() -> Vec<Kernel> {
    let mut writer = Writer { rng: Rng::with_seed(1), known: &[] };
    (0..KERNELS).map(|_| writer.kernel()).collect()
}

#[test]
#[ignore = "needs the light compiler"]
fn a_copied_kernel_writes_the_elements_that_its_formulas_do() {
    // As one file, which compiles in the time of a few.
    let (kernels, folder) = (kernels(), tempfile::tempdir().unwrap());
    let sources: Vec<_> = kernels.iter().map(|kernel| kernel.source(SIZE, LAUNCH)).collect();
    let module = |(number, source): (usize, &String)| {
        format!("pub mod m{number} {{\n{}}}\n", source.replace(Kernel::NAME, &format!("k{number}")))
    };
    let file = folder.path().join("all.rs");
    fs::write(&file, sources.iter().enumerate().map(module).collect::<String>()).unwrap();
    let toolchain = Toolchain::locate().unwrap();
    let built = toolchain.compile_file(&file, Some(Compiler::Light), &Default::default(), &|_| ());
    let device = Device::simulator();
    let compiled = device.load(&built.unwrap_or_else(|error| panic!("{error}")).ptx).unwrap();

    let (mut panics, mut overrun, mut busy) = (0, 0, 0);
    for (number, (kernel, source)) in kernels.iter().zip(&sources).enumerate() {
        let own = device.load(&kernel.ptx(Effect::Store)).unwrap();
        let expected = behaviour(&device, &own, Kernel::NAME, kernel);
        assert_eq!(
            behaviour(&device, &compiled, &format!("k{number}"), kernel),
            expected,
            "{source}"
        );
        match expected {
            Behaviour::Panics => panics += 1,
            Behaviour::Writes { overruns: true, .. } => overrun += 1,
            Behaviour::Writes { elements, .. } => busy += usize::from(elements.len() > 2),
        }
    }
    assert!(panics >= 5 && overrun >= 3 && busy >= 20, "{panics}, {overrun}, {busy}");
}

#[test]
#[ignore = "needs the light compiler"]
fn the_command_in_a_copied_kernel_runs_it() {
    let source = warplab_playground::screen("size=9x5&guard=x%20%3C%20width", &[]).code.unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(Kernel::FILE), &source).unwrap();
    let words = source.lines().find_map(|line| line.strip_prefix("// warplab ")).unwrap();
    let report = warplab(words).current_dir(&folder).env("WARPLAB_COMPILER", "light").json(1);
    // Rows 5 to 7 have no guard.
    assert_eq!(report["findings"][0]["count"], 27);
}

#[test]
#[ignore = "needs the full compiler's ptxas"]
fn ptxas_takes_the_ptx_of_any_formulas() {
    let ptxas = Toolchain::locate().unwrap().cache().join("full/cuda/bin/ptxas");
    let folder = tempfile::tempdir().unwrap();
    for (kernel, effect) in kernels().iter().zip([Effect::Store, Effect::Count].into_iter().cycle())
    {
        fs::write(folder.path().join("k.ptx"), kernel.ptx(effect)).unwrap();
        Command::new(&ptxas).args(["-arch=sm_90", "k.ptx"]).current_dir(&folder).finish().exits(0);
    }
}
