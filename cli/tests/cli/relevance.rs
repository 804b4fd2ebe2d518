//! From a corpus to a relevance dataset, and verb matrices through the scheduler.

use itertools::Itertools;

use crate::data;
use crate::lab::*;

const PAIR: [&str; 6] =
    ["query_subject", "query_verb", "query_object", "document_subject", "document_verb", "document_object"];

#[test]
fn candidates_are_judged_classified_and_swept() {
    let lab = Lab::new();
    lab.write("queries.txt", "N3 v1 n5\nn12 v4 n14\n");
    lab.ok("relevance candidates --corpus corpus/a.conllu corpus/b.conllu --queries queries.txt --space window=2 -o sheet.csv");
    let sheet = parse(&std::fs::read_to_string(lab.path("sheet.csv")).unwrap());
    assert_eq!(
        sheet.iter().map(|row| row["source"].as_str()).dedup_with_count().collect_vec(),
        [(7, "frequency"), (13, "space")].repeat(2)
    );
    assert!(sheet.iter().map(|row| PAIR.map(|key| &row[key])).all_unique());

    let corpus = data::corpus(1, 300) + &data::corpus(2, 200);
    let words = corpus.lines().filter_map(|line| line.split('\t').nth(1)).collect_vec();
    let frequency = |row: &Row| {
        words
            .chunks(4)
            .filter(|sentence| sentence[1..].iter().zip(&PAIR[3..]).all(|(word, key)| *word == row[*key]))
            .count()
    };
    let frequencies = sheet[..20].iter().map(frequency).collect_vec();
    assert!(frequencies[..7].is_sorted_by(|a, b| a >= b) && frequencies[7..].iter().all(|&n| n <= frequencies[6]));

    // The first query gets four relevant documents, and the second three.
    let judge = |name: &str, separator: &str, first: [&str; 5]| {
        let judgement = |place: usize| {
            if place < 20 { first.get(place).copied() } else { (place < 23).then_some("2") }.unwrap_or("-3")
        };
        let rows = sheet
            .iter()
            .enumerate()
            .map(|(place, row)| PAIR.iter().map(|key| row[*key].as_str()).chain([judgement(place)]).join(separator));
        lab.write(name, [PAIR.iter().chain(&["Judgement"]).join(separator)].into_iter().chain(rows).join("\r\n"));
    };
    judge("one.csv", ",", ["3", "2", "0", "1", "3"]);
    judge("two.csv", ";", ["0", "2", "0", "", "-1"]);
    has(
        &lab.output("relevance classify one.csv two.csv -o made.csv", true).1,
        &["Kept 1 of 2 queries", "dropped n12 v4 n14: 3 of its 20"],
    );
    let made = parse(&std::fs::read_to_string(lab.path("made.csv")).unwrap());
    let classes =
        made[..5].iter().map(|row| (row["relevance_type"].as_str(), number(row, "relevance_mean"))).collect_vec();
    assert_eq!(classes, [("strict", 1.5), ("loose", 2.0), ("loose", 0.0), ("loose", 1.0), ("", 1.0)]);

    lab.write("s.toml", data::sweep("made = 'made.csv'", ""));
    has(&lab.ok("run s.toml"), &["relevant@3", "20 of 20"]);
    has(&lab.fails("relevance classify one.csv -o made.csv"), &["made.csv was not written"]);
    judge("two.csv", ",", ["0", "4", "0", "0", "0"]);
    has(&lab.fails("relevance classify two.csv"), &["two.csv, line 3: a judgement is from -3 to 3"]);
}

#[test]
fn a_column_that_may_hold_judgements_is_not_passed_over() {
    let lab = Lab::new();
    lab.write(
        "sheet.csv",
        format!(
            "{},judgement,anna\n{}",
            PAIR.join(","),
            (0..5).map(|row| format!("a,b,c,d,e,f{row},1,{}\n", row - 1)).join("")
        ),
    );
    has(&lab.fails("relevance classify sheet.csv"), &["whether anna holds judgements"]);
    assert_eq!(lab.ok("relevance classify sheet.csv --columns judgement,anna").matches(",,").count(), 1);
}

#[test]
fn verb_pairs_are_compared_by_their_matrices_however_the_corpus_is_cut() {
    let [cut, whole] = ["", "SEMSWEEP_DRILL_CHUNK_TOKENS=1000000"].map(|chunks| {
        let lab = Lab::new();
        lab.write("verbs.txt", (0..8).array_combinations().map(|[a, b]: [i32; 2]| format!("v{a} v{b} V {}\n", a - b)).join(""));
        let grid = "verb_as = ['vector', 'matrix']\noperator = ['relational', 'frobenius-outer', 'convolution']\nverb_min_count = [1, 2]\ndimensionality = 29";
        lab.write("s.toml", data::sweep("verbs = 'verbs.txt'\nphrases = 'phrases.csv'", grid));
        lab.ok(&format!("{chunks} run s.toml"));
        let pick = lab.rows("select s --on verbs+phrases --by ''").remove(0);
        assert_eq!(lab.rows(&format!("compare s --on verbs {0} {0}", pick["id"]))[0]["score_a"], pick["verbs"]);
        lab.rows("results s")
    });
    assert_eq!(cut, whole);
    let verbs = cut.iter().filter(|row| row["dataset"] == "verbs").collect_vec();
    assert_eq!(
        verbs.iter().map(|row| format!("{} {}", row["verb_as"], row["verb_min_count"])).collect_vec(),
        ["vector ", "matrix 1", "matrix 2"]
    );
    assert!(
        cut.len() == 8
            && verbs.iter().all(|row| number(row, "score") > 0.5)
            && verbs.iter().map(|row| &row["score"]).all_unique()
    );
}
