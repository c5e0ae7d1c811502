use super::*;

const LATER: [Topic; 2] = [Topic::Divergence, Topic::Coalescing];

fn typed(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
}

/// If this fails, sheets that teachers have printed no longer match their keys.
#[test]
fn a_seed_gives_the_same_sheet_for_ever() {
    let fingerprint = |seed, topics| {
        let text: String = sheet(seed, 100, topics)
            .iter()
            .map(|entry| format!("{} {:?}", entry.question.prompt, entry.question.answer))
            .collect();
        text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    assert_eq!(
        Dice::new(0).roll(0, u64::MAX - 1),
        0xe220_a839_7b1d_cdaf,
        "SplitMix64's first output"
    );
    assert_eq!(
        [fingerprint(1, &[]), fingerprint(u64::MAX, &[Topic::Warps, Topic::Grid])],
        [3_837_211_695_035_245_820, 14_576_830_455_328_728_065]
    );
    assert_eq!(fingerprint(1, &LATER), 6_533_340_697_628_835_927);
}

#[test]
fn every_answer_and_slip_is_marked_as_what_it_is() {
    let sheets = |seed| [sheet(seed, 21, &[]), sheet(seed, 6, &LATER)];
    for Entry { question, .. } in (0..40).flat_map(sheets).flatten() {
        assert_eq!(question.mark(&typed(&question.answer)), Ok(Mark::Right));
        assert!(!question.slips.is_empty());
        for wrong in &question.slips {
            assert_eq!(question.mark(&typed(&wrong.answer)), Ok(Mark::Wrong(Some(wrong.slip))));
        }
    }
}

/// The answers come from the real rules, and the solutions from the shorter ones that are taught.
#[test]
fn the_taught_rule_for_occupancy_gives_the_true_answer() {
    for Entry { question, .. } in (0..10).flat_map(|seed| sheet(seed, 100, &[Topic::Occupancy])) {
        let steps = &question.solution[..question.solution.len() - 1];
        let mut allowed: Vec<u64> =
            steps.iter().map(|step| step.rsplit(' ').next().unwrap().parse().unwrap()).collect();
        if let Some((_, rest)) = question.prompt.split_once("and at most ") {
            allowed.push(rest.split(' ').next().unwrap().parse().unwrap());
        }
        assert_eq!(allowed.into_iter().min(), Some(question.answer[0]), "{question:?}");
    }
}

/// The answers come from going through the lanes, and the solutions from arithmetic.
#[test]
fn the_working_for_a_warps_cost_ends_in_its_answer() {
    for Entry { question, .. } in (0..10).flat_map(|seed| sheet(seed, 100, &LATER)) {
        let last = question.solution.last().unwrap().rsplit(' ').next().unwrap();
        assert_eq!(last.parse().ok(), question.answer.last().copied(), "{question:?}");
    }
}

#[test]
fn each_topic_fills_the_longest_sheet() {
    // The first round has each topic once.
    for &(topic, _) in &KINDS[..9] {
        let entries = sheet(3, MOST_QUESTIONS, &[topic]);
        assert!(entries.len() == 100 && entries.iter().all(|entry| entry.topic == topic));
    }
}

#[test]
fn answers_are_read_as_people_type_them() {
    let pair = Question::new(String::new(), &[5, 12], &[]);
    for text in ["5,12", "5 12", "(5, 12)", "5x12", "x=5 y=12", "5 and 12."] {
        assert_eq!(pair.mark(text), Ok(Mark::Right), "{text}");
    }
    assert_eq!(pair.mark("5, 13"), Ok(Mark::Wrong(Some(OFF_BY_ONE))));
    assert_eq!(pair.mark("50, 13"), Ok(Mark::Wrong(None)));
    assert!(["5", "5 12 1", "-5 12", "5.5 12"].iter().all(|text| pair.mark(text).is_err()));
    assert_eq!(Question::new(String::new(), &[3907], &[]).mark("3,907"), Ok(Mark::Right));
}
