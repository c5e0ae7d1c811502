// Lets the simulator call an exercise's `launch`. The grader adds this file to the end of an answer.

/// A kernel that calls `$launch` with its own parameters, and stores what comes back in `chosen`.
macro_rules! launch_kernel {
    ($kernel:ident = $($launch:ident)::+($($given:ident),*)) => {
        #[cuda_std::kernel]
        #[allow(improper_ctypes_definitions, unsafe_op_in_unsafe_fn)]
        pub unsafe fn $kernel($($given: u64,)* chosen: *mut [u32; 7]) {
            *chosen = launch_kernel::Choice::words($($launch)::+($($given as _),*));
        }
    };
}

#[allow(dead_code)]
mod launch_kernel {
    /// A grid or a block, in any of the forms that cust takes.
    pub trait Shape {
        fn axes(self) -> [u32; 3];
    }

    impl Shape for u32 {
        fn axes(self) -> [u32; 3] {
            [self, 1, 1]
        }
    }

    impl Shape for (u32, u32) {
        fn axes(self) -> [u32; 3] {
            [self.0, self.1, 1]
        }
    }

    impl Shape for (u32, u32, u32) {
        fn axes(self) -> [u32; 3] {
            [self.0, self.1, self.2]
        }
    }

    pub trait Choice {
        /// The grid, the block and the shared bytes. All are zero for no launch.
        fn words(self) -> [u32; 7];
    }

    impl<Grid: Shape, Block: Shape> Choice for (Grid, Block, u32) {
        fn words(self) -> [u32; 7] {
            let (grid, block) = (self.0.axes(), self.1.axes());
            [grid[0], grid[1], grid[2], block[0], block[1], block[2], self.2]
        }
    }

    impl<Grid: Shape, Block: Shape> Choice for (Grid, Block) {
        fn words(self) -> [u32; 7] {
            (self.0, self.1, 0).words()
        }
    }

    impl<Launch: Choice> Choice for Option<Launch> {
        fn words(self) -> [u32; 7] {
            self.map_or([0; 7], Choice::words)
        }
    }
}
