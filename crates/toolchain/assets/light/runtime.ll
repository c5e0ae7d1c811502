; What rustc_codegen_nvvm supplies to cuda_std.
target triple = "nvptx64-nvidia-cuda"

define i32 @__nvvm_thread_idx_x() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()  ret i32 %v }
define i32 @__nvvm_thread_idx_y() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()  ret i32 %v }
define i32 @__nvvm_thread_idx_z() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()  ret i32 %v }
define i32 @__nvvm_block_idx_x() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()  ret i32 %v }
define i32 @__nvvm_block_idx_y() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()  ret i32 %v }
define i32 @__nvvm_block_idx_z() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()  ret i32 %v }
define i32 @__nvvm_block_dim_x() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()  ret i32 %v }
define i32 @__nvvm_block_dim_y() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()  ret i32 %v }
define i32 @__nvvm_block_dim_z() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()  ret i32 %v }
define i32 @__nvvm_grid_dim_x() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()  ret i32 %v }
define i32 @__nvvm_grid_dim_y() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()  ret i32 %v }
define i32 @__nvvm_grid_dim_z() alwaysinline { %v = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()  ret i32 %v }
define i32 @__nvvm_warp_size() alwaysinline { ret i32 32 }

define void @__nvvm_block_barrier() alwaysinline { call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)  ret void }
; Despite its name, this one covers a block there too.
define void @__nvvm_grid_fence() alwaysinline { call void @llvm.nvvm.membar.cta()  ret void }
define void @__nvvm_device_fence() alwaysinline { call void @llvm.nvvm.membar.gl()  ret void }
define void @__nvvm_system_fence() alwaysinline { call void @llvm.nvvm.membar.sys()  ret void }
define void @__nvvm_trap() alwaysinline noreturn { call void @llvm.trap() nomerge  unreachable }

; The rest serve rust-cuda's git version, whose flags are bytes.
define private { i32, i8 } @with_byte({ i32, i1 } %both) alwaysinline {
  %value = extractvalue { i32, i1 } %both, 0
  %flag = extractvalue { i32, i1 } %both, 1
  %byte = zext i1 %flag to i8
  %half = insertvalue { i32, i8 } poison, i32 %value, 0
  %whole = insertvalue { i32, i8 } %half, i8 %byte, 1
  ret { i32, i8 } %whole
}

define { i32, i8 } @__nvvm_warp_match_all_32(i32 %mask, i32 %value) alwaysinline {
  %both = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %value)
  %result = call { i32, i8 } @with_byte({ i32, i1 } %both)
  ret { i32, i8 } %result
}

define { i32, i8 } @__nvvm_warp_match_all_64(i32 %mask, i64 %value) alwaysinline {
  %both = call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 %mask, i64 %value)
  %result = call { i32, i8 } @with_byte({ i32, i1 } %both)
  ret { i32, i8 } %result
}

define { i32, i8 } @__nvvm_warp_shuffle(i32 %mask, i32 %mode, i32 %value, i32 %lane, i32 %bounds) alwaysinline {
  switch i32 %mode, label %index [ i32 1, label %up  i32 2, label %down  i32 3, label %xor ]
index:
  %from.index = call { i32, i1 } @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %value, i32 %lane, i32 %bounds)
  br label %done
up:
  ; cuda_std names the last lane as the limit in every mode. Going up, the limit is the first.
  %segments = and i32 %bounds, -32
  %from.up = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %value, i32 %lane, i32 %segments)
  br label %done
down:
  %from.down = call { i32, i1 } @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %value, i32 %lane, i32 %bounds)
  br label %done
xor:
  %from.xor = call { i32, i1 } @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %value, i32 %lane, i32 %bounds)
  br label %done
done:
  %both = phi { i32, i1 } [ %from.index, %index ], [ %from.up, %up ], [ %from.down, %down ], [ %from.xor, %xor ]
  %result = call { i32, i8 } @with_byte({ i32, i1 } %both)
  ret { i32, i8 } %result
}
