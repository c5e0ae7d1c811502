//! What learners and teachers have from Warplab 0.1.0. It must never be edited to make a test pass.

use crate::exercises::{Course, Fingerprint};

/// Its exercises in the order of their numbers, each with the fingerprint of the task that it wrote.
const EXERCISES: [(&str, u64); 27] = [
    ("first_index", 0xc88d_b69a_f43d_0fb3),
    ("guard", 0xcdce_7405_0ba5_de0e),
    ("two_inputs", 0xfe08_2da8_54f6_8cad),
    ("many_blocks", 0x5408_20bd_ecc1_1f75),
    ("two_dimensions", 0x7d82_d693_8849_2ee7),
    ("non_square_blocks", 0x2a9f_08f0_5d32_39e3),
    ("column_major", 0x5256_2da0_8615_652b),
    ("pitch", 0x3f4e_5ed8_52bd_9015),
    ("broadcast", 0x7545_2021_6829_d171),
    ("three_dimensions", 0x8784_87e2_b8ab_b9ef),
    ("grid_stride", 0x6e91_fec4_c1ee_e43f),
    ("wide_indices", 0xf6f7_b303_c9e7_5de2),
    ("shared_memory", 0xb990_6e29_b812_ed28),
    ("barrier", 0xd890_b7ba_39e5_bb38),
    ("halo", 0x429a_9d7d_e49a_138b),
    ("reduction", 0xdaf6_2c10_b5bf_42c1),
    ("scan", 0x6b4f_3e27_63c2_6f17),
    ("coalesced_transpose", 0x9d95_7c4d_c792_cfe5),
    ("bank_padding", 0x1935_0446_701a_1b6a),
    ("histogram", 0x2d21_d39d_006e_fb4d),
    ("shared_histogram", 0xbf99_9311_e69a_0d15),
    ("tiled_product", 0x8805_052a_f369_ab9c),
    ("repair_differences", 0xfc2b_702f_b50e_a9c6),
    ("repair_barrier", 0x9208_92d6_c8bd_8a4c),
    ("repair_maximum", 0xb3df_a93e_388a_4a15),
    ("repair_reverse", 0x375a_2b50_919c_0884),
    ("repair_coalescing", 0xc9f4_37a2_f2c5_49ca),
];

#[test]
fn a_number_names_the_same_exercise_and_an_untouched_task_is_not_started() {
    let course = Course::load(None).unwrap();
    for (number, (name, task)) in (1..).zip(EXERCISES) {
        let exercise = course.find(&number.to_string()).unwrap();
        assert_eq!(exercise.name, name);
        assert!(exercise.is_task(Fingerprint(task)), "{name}");
        assert!(!exercise.is_task(Fingerprint(task + 1)), "{name}");
    }
}

#[test]
fn a_teachers_exercise_keeps_a_number_that_the_course_has_grown_into() {
    let extra = tempfile::tempdir().unwrap();
    let guard = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../exercises/02_guard");
    for stem in ["02_mine", "30_yours"] {
        std::fs::create_dir(extra.path().join(stem)).unwrap();
        for file in ["exercise.toml", "task.rs", "solution.rs"] {
            std::fs::copy(guard.join(file), extra.path().join(stem).join(file)).unwrap();
        }
    }
    let course = Course::load(Some(extra.path())).unwrap();
    let found = ["2", "30", "whole_warps"].map(|word| course.find(word).unwrap().stem.as_str());
    assert_eq!(found, ["02_guard", "30_yours", "30_whole_warps"]);
}
