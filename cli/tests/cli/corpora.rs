//! Corpora and sweep files as researchers have them, and the limits on them.

use std::io::Read;

use itertools::Itertools;

use crate::data;
use crate::lab::*;

/// Under a cap on memory and on processor time.
const CAPPED: &str = "SEMSWEEP_DRILL_CHUNK_TOKENS=4000000 prlimit --data=1000000000 --cpu=200 semsweep";

fn sweep(corpus: &str, grid: &str) -> String {
    format!("[corpora.c]\n{corpus}\n[datasets]\n{}\n[[grid]]\n{grid}\n", data::DATASETS)
}

#[test]
fn a_folder_of_vertical_files_in_two_encodings_scores_as_conllu_does() {
    let (lab, grid) = (Lab::new(), "operator = ['add', 'relational']");
    let vertical = |text: String, order: [usize; 6]| {
        let line = |line: &str| match line.split('\t').collect_vec()[..] {
            [""] => "</s>\n<s>".into(),
            [_] => "<text id=\"é&\">".into(),
            ref fields => order.map(|place| fields[place]).join("\t").replace("NOUN", "S").replace("nsubj", "SB"),
        };
        text.lines().map(line).join("\n")
    };
    lab.write("вики 1/deep/er/a.vrt", vertical(data::corpus(1, 300), [1, 2, 3, 0, 6, 7]));
    lab.write("вики 1/.hidden", "not a corpus");
    lab.write("b.txt", vertical(data::corpus(2, 200), [0, 3, 1, 2, 7, 6]).chars().map(|c| c as u8).collect_vec());
    let files = "files = ['~/вики 1', 'вики*/**/a.vrt', { files = 'b.txt', encoding = 'Latin1', columns = 'id pos word lemma relation head' }]";
    lab.write(
        "v.toml",
        format!(
            "\u{feff}{}",
            sweep(
                &format!("{files}\ntags = {{ S = 'n' }}\nrelations = {{ SB = 'Subject' }}"),
                "operator = ['ADD', 'Relational', 'add']"
            )
            .replace('\n', "\r\n")
        ),
    );
    lab.write("s.toml", sweep("files = 'corpus/[ab].conllu'", grid));
    has(&lab.ok("plan v.toml"), &["in 2 files", "(vertical, word lemma tag id head relation) begins: the/X n"]);
    ["run s.toml", "run v.toml"].into_iter().for_each(|command| drop(lab.ok(command)));
    assert_eq!(lab.results("v"), lab.results("s"));
    lab.write("v.toml", sweep("files = 'b.txt'", ""));
    has(&lab.fails("plan v.toml"), &["b.txt, line 1", "encoding = "]);
}

#[test]
fn one_line_of_a_hundred_megabytes_is_counted_in_bounded_memory() {
    let lab = Lab::new();
    let words = ["n1", "n2"].map(|word| format!("{word} {} ", "x".repeat(46))).concat();
    lab.write("text8.zst", zstd::encode_all(words.repeat(1_000_000).as_bytes(), 1).unwrap());
    lab.write(
        "s.toml",
        sweep("files = 'text8.zst'\ntokenizer = 'whitespace'", "window = 2\ndiscr = 'none'\nfreq = 'n'"),
    );
    lab.ok(&format!("{CAPPED} run s.toml --threads 1"));
    lab.ok(&format!("{CAPPED} export s '' -o counts.mtx"));
    let counts = lab
        .read("counts.mtx")
        .lines()
        .skip(2)
        .map(|line| line.split(' ').next_back().unwrap().parse::<u64>().unwrap())
        .sum::<u64>();
    assert_eq!(counts, 2 * (2 * 4_000_000 - 3));
}

#[test]
fn input_past_a_limit_is_refused_under_a_cap() {
    let (lab, many) = (Lab::new(), (1..=1000).join(", "));
    lab.write("endless.zst", zstd::encode_all(std::io::repeat(b'a').take(16 << 20), 1).unwrap().repeat(4096));
    let cases = [
        (
            sweep(
                "files = 'corpus'",
                &format!("window = [{many}]\ndimensionality = [{many}]\nneg = [{many}]\nmax_tokens = [{many}]"),
            ),
            "the grid is past the limit",
        ),
        (
            sweep(
                "files = 'corpus'",
                &format!("window = [{many}]\ndimensionality = [{many}]\nneg = [1, 2, 3, 4, 5, 6]\nfreq = [1, 'n']"),
            ),
            "the grid is past the limit",
        ),
        (sweep("files = 'corpus'", "window = 1001"), "from 1 to 1000"),
        (sweep("files = 'corpus'", "dimensionality = 10000001"), "from 1 to 10000000"),
        (sweep("files = 'endless.zst'", ""), "endless.zst, line 1: a token is longer than the limit"),
        (
            sweep("files = 'corpus'", "").replace("words.csv", "endless.zst"),
            "endless.zst, line 1: the line is longer than the limit",
        ),
        ("# note\n".repeat(3 << 20), "larger than the limit of 16 MiB"),
        (format!("name = {}", "[".repeat(100_000)), "not valid TOML"),
    ];
    for (text, words) in cases {
        lab.write("t.toml", text);
        has(&lab.fails(&format!("{CAPPED} run t.toml")), &[words]);
    }
    assert!(!lab.path("semsweep.db").exists());
    lab.write("t.toml", sweep("files = 'corpus'", "window = 1000\ndimensionality = 10000000"));
    lab.ok(&format!("{CAPPED} run t.toml --threads 2"));
    has(&lab.fails(&format!("{CAPPED} select t --on {}words", "(".repeat(50_000))), &["32 levels"]);
}

#[test]
fn a_vocabulary_that_many_jobs_add_up_scores_as_that_of_one_job() {
    let (whole, split) = (Lab::new(), Lab::new());
    for (lab, chunk_tokens) in [(&whole, 1_000_000), (&split, 20)] {
        lab.write("s.toml", sweep("files = 'corpus'", "max_tokens = [false, 1500]\noperator = ['add', 'relational']"));
        lab.ok(&format!("SEMSWEEP_DRILL_CHUNK_TOKENS={chunk_tokens} run s.toml"));
    }
    let jobs = |lab: &Lab| {
        let status = lab.ok("status s");
        let stage = status.lines().find_map(|line| line.strip_prefix("vocabulary")).unwrap();
        stage.split_whitespace().next().unwrap().parse::<u32>().unwrap()
    };
    assert!(jobs(&whole) == 2 && jobs(&split) > 20);
    assert_eq!(split.results("s"), whole.results("s"));
    split.ok("copy s --to b.db");
    has(&split.ok("check --db b.db"), &["Faults: 0"]);
}

#[test]
fn two_names_for_the_same_files_each_get_all_their_dimensions() {
    let scores = |blocks: &str| {
        let lab = Lab::new();
        lab.write("s.toml", sweep("files = 'corpus'\n[corpora.again]\nfiles = 'corpus'", blocks));
        lab.ok("run s.toml");
        lab.rows("results s --where dimensionality=50").iter().map(|row| row["score"].clone()).collect_vec()
    };
    let wide = "corpus = 'again'\ndimensionality = 50";
    let narrow = "corpus = 'c'\ndimensionality = 3";
    let alone = scores(&format!("{wide}\n[[grid]]\n{narrow}"));
    assert!(!alone.is_empty());
    assert_eq!(scores(&format!("{narrow}\n[[grid]]\n{wide}")), alone);
}
