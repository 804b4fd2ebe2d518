//! libFuzzer over the target that `FUZZ_TARGET` names. `fuzz/run` builds and starts it.
#![no_main]

use std::sync::LazyLock;

use semsweep_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

libfuzzer_sys::fuzz_target!(
    init: for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(format!("corpus/seed-{number}"), seed).expect("there is a folder named corpus");
    },
    |bytes: &[u8]| drop((TARGET.run)(bytes))
);
