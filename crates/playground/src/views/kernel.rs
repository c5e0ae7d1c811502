//! The view of the built-in kernels, launched by the command line's own plans.

use super::{Job, Screen, shapes};
use crate::carried::KERNELS;
use crate::form::{Choice, Form, Kind};
use crate::limits::{self, refusal};
use crate::outcome::{Outcome, Verdict, places};
use crate::simulation::{Simulation, is_marked};
use warplab_grid::samples::small_whole_number;
use warplab_grid::{Dim3, Extent, Major, Shape};
use warplab_plans::add::{self, Add};
use warplab_plans::matrix_add::{self, MatrixAdd};
use warplab_plans::reduce::{self, Reduce};
use warplab_plans::scale::{self, Scale};
use warplab_plans::transpose::{self, Transpose};
use warplab_plans::volume::Volume;
use warplab_plans::{Computation, FLOAT_BYTES};

#[derive(Clone, Copy)]
enum Variant {
    Scale(scale::Variant),
    Add(add::Variant),
    MatrixAdd,
    Volume,
    Reduce(reduce::Variant),
    Transpose(transpose::Variant),
}

/// By the names of their kernels. The matrix sum has a kernel for each layout.
const VARIANTS: [(&str, Variant); 14] = [
    ("scale_simple", Variant::Scale(scale::Variant::Simple)),
    ("scale_grid_stride", Variant::Scale(scale::Variant::GridStride)),
    ("scale_tuned", Variant::Scale(scale::Variant::Tuned)),
    ("add_simple", Variant::Add(add::Variant::Simple)),
    ("add_tuned", Variant::Add(add::Variant::Tuned)),
    ("matrix_add", Variant::MatrixAdd),
    ("volume_ramp", Variant::Volume),
    ("reduce_divergent", Variant::Reduce(reduce::Variant::Divergent)),
    ("reduce_sequential", Variant::Reduce(reduce::Variant::Sequential)),
    ("reduce_shuffle", Variant::Reduce(reduce::Variant::Shuffle)),
    ("transpose_naive", Variant::Transpose(transpose::Variant::Naive)),
    ("transpose_tiled", Variant::Transpose(transpose::Variant::Tiled)),
    ("transpose_padded", Variant::Transpose(transpose::Variant::Padded)),
    ("transpose_tuned", Variant::Transpose(transpose::Variant::Tuned)),
];

#[derive(Clone, Copy)]
struct Chosen {
    variant: Variant,
    shape: Shape,
    block: Dim3,
    grid: Option<Dim3>,
}

pub fn open(form: &mut Form, screen: &mut Screen) -> Option<Job> {
    form.group("Kernel");
    let named = |&(name, variant): &(_, Variant)| Choice {
        group: variant.task(),
        ..Choice::new(name, name)
    };
    let (name, variant) =
        VARIANTS[form.choice(Kind::Menu, "kernel", "Kernel", VARIANTS.iter().map(named).collect())];

    form.group("Launch");
    let (size, block) = variant.usual();
    let rank = size.rank();
    let size = form.text("size", "Size", size, shapes::size(rank));
    let block = form.text("block", "Block", block, shapes::dim(rank));
    let grid = shapes::grid(form, rank);
    let (layout, kernel) = match variant {
        Variant::MatrixAdd => match shapes::layout(form) {
            Major::Row => (Major::Row, "matrix_add_row_major"),
            Major::Column => (Major::Column, "matrix_add_column_major"),
        },
        _ => (Major::Row, name),
    };

    screen.title = variant.task().into();
    let about = format!(
        "This is the PTX of `{kernel}` that a GPU runs, on the simulator. The grid is worked out \
         for you until you type one."
    );
    screen.prose.push(("", about));
    if let Variant::Reduce(_) = variant {
        let rounds =
            "Each block leaves one sum. Later launches, which are not shown, add those up.";
        screen.prose.push(("", rounds.into()));
    }
    screen.code = Some(KERNELS.code(kernel));
    let shape = Shape::new(FLOAT_BYTES, size, layout);
    let chosen = Chosen { variant, shape, block, grid };
    Some(Box::new(move || chosen.run()))
}

impl Variant {
    fn task(self) -> &'static str {
        match self {
            Self::Scale(_) => "Scale a vector",
            Self::Add(_) => "Add two vectors",
            Self::MatrixAdd => "Add two matrices",
            Self::Volume => "Add a ramp to a volume",
            Self::Reduce(_) => "Sum a vector",
            Self::Transpose(_) => "Transpose a matrix",
        }
    }

    /// A size and a block that are small enough to draw whole, and leave a ragged edge.
    fn usual(self) -> (Extent, Dim3) {
        match self {
            Self::Scale(_) | Self::Add(_) | Self::Reduce(_) => (Extent::line(300), Dim3::line(64)),
            Self::MatrixAdd => (Extent::new(37, 11, 1), Dim3::new(8, 4, 1)),
            Self::Volume => (Extent::new(10, 6, 4), Dim3::new(4, 4, 2)),
            Self::Transpose(transpose::Variant::Tuned) => {
                (Extent::new(80, 64, 1), transpose::TUNED_BLOCK)
            }
            Self::Transpose(_) => (Extent::new(48, 32, 1), Dim3::new(32, 8, 1)),
        }
    }
}

impl Chosen {
    fn computation(self) -> Box<dyn Computation> {
        let (Shape { size, major, .. }, block) = (self.shape, self.block);
        let n = size.x;
        match self.variant {
            Variant::Scale(variant) => {
                Box::new(Scale { variant, n, factor: 2.0, passes: 1, block: block.x, grid: None })
            }
            Variant::Add(variant) => Box::new(Add { variant, n, block: block.x }),
            Variant::MatrixAdd => {
                Box::new(MatrixAdd { variant: matrix_add::Variant::Simple, size, major, block })
            }
            Variant::Volume => Box::new(Volume { size, block }),
            Variant::Reduce(variant) => Box::new(Reduce { variant, n, block: block.x }),
            Variant::Transpose(variant) => {
                Box::new(Transpose { variant, size, block: Some(block) })
            }
        }
    }

    fn run(self) -> Result<Outcome, String> {
        let (simulation, computation) = (Simulation::new(), self.computation());
        let module = simulation.load(KERNELS.program())?;
        let mut plan = computation.plan(&module).map_err(refusal)?;
        // A grid that is typed may be too small: what it then misses is there to be seen.
        let launch = &mut plan.layout.launch;
        launch.grid = self.grid.unwrap_or(launch.grid);
        let (launch, kernel) = (*launch, module.kernel(plan.kernel).map_err(refusal)?);
        limits::admit(&kernel, launch)?;

        let Shape { size, .. } = self.shape;
        let (result, to_cover) = match self.variant {
            Variant::Transpose(_) => {
                let turned = Shape::new(FLOAT_BYTES, Extent::new(size.y, size.x, 1), Major::Row);
                (turned, turned)
            }
            Variant::Reduce(_) => {
                (Shape::new(FLOAT_BYTES, launch.grid.into(), Major::Row), self.shape)
            }
            _ => (self.shape, self.shape),
        };
        let input = |(operand, name): (usize, &&str)| {
            simulation.input(name, self.shape, |i| small_whole_number(operand, i))
        };
        let output = plan.outputs.first().map(|(name, _)| simulation.output(name, result));
        let buffers: Vec<_> =
            plan.inputs.iter().enumerate().map(input).chain(output).collect::<Result<_, _>>()?;
        let calls = computation.calls(&kernel, &plan, &buffers).map_err(refusal)?;
        let ran = simulation.run(&kernel, &calls[0])?;

        // A sum is whole if every element is read, and any other result if every element is written.
        let missed = match self.variant {
            Variant::Reduce(_) => {
                let read = &ran.coverage(&buffers[0]).read;
                places::verdict("Missed", "every element is read", to_cover, launch, |i| {
                    !is_marked(read, i)
                })
            }
            _ => {
                let written = &ran.coverage(&buffers[buffers.len() - 1]).written;
                places::missed(to_cover, launch, |i| !is_marked(written, i))
            }
        };
        let verdicts = vec![missed, Verdict::of_checks(&ran.observed)];
        Ok(ran.outcome(verdicts))
    }
}
