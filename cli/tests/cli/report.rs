use itertools::Itertools;

use crate::data::{self, DATASETS};
use crate::lab::*;

#[test]
fn the_figures_have_the_numbers_of_the_commands_and_the_report_names_its_inputs() {
    let lab = Lab::new();
    lab.ok("run s.toml");
    lab.ok("report s -o r.html --figures f");
    assert_eq!(lab.read("f/words-ablation.csv"), lab.ok("ablate s --on words --format csv"));
    assert_eq!(
        lab.read("f/phrases-effects-freq.csv"),
        lab.ok("ablate s --on phrases --effects operator,freq,dimensionality --format csv")
    );
    let loss = parse(&lab.read("f/all-transfer.csv"))
        .into_iter()
        .find(|row| row["from"] == "words" && row["to"] == "phrases")
        .unwrap();
    assert!(
        (number(&loss, "mean_loss")
            - number(&lab.rows("transfer s --from words --to phrases --method max")[0], "mean_loss"))
        .abs()
            < 1e-12
    );
    let report = lab.read("r.html");
    assert_eq!(2 * report.matches("<figure").count(), files(lab.path("f")).len());
    let hash = |name| blake3::hash(&std::fs::read(lab.path(name)).unwrap()).to_string();
    has(&report, &[&hash("words.csv"), &hash("corpus/c.conllu.zst"), "[[grid]]", env!("CARGO_PKG_VERSION")]);
    has(&lab.fails("report s -o r.html --on wrods"), &["the nearest is \"words\""]);
}

#[test]
fn an_imported_sweeps_names_stay_text_and_inside_the_folder() {
    let (lab, markup) = (Lab::new(), "../<script>&");
    let rows = itertools::iproduct!([markup, "b"], 0..3, 0..3, 0..3)
        .map(|(dataset, a, b, c)| format!("{dataset},0.{a}{c}{},={markup}{a},{b},{c}\n", b * c));
    lab.write("scores.csv", format!("dataset,score,{markup},b,c\n{}", { rows }.join("")));
    lab.ok("import scores.csv --name i");
    lab.ok("report i -o out.html --figures f --against b");
    let written = files(lab.path("f"));
    assert!(written.len() > 8 && written.iter().all(|path| path.parent() == Some(&lab.path("f"))));
    for path in written.into_iter().chain([lab.path("out.html")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(
            if path.extension().unwrap() == "csv" { !text.contains("\n=") } else { !text.contains("<script") },
            "{}",
            path.display()
        );
    }
    has(&lab.read("out.html"), &["&lt;script&gt;", "scores.csv", "imported with semsweep"]);
}

#[test]
fn a_single_model_gets_a_report_that_says_what_to_do() {
    let lab = Lab::new();
    lab.write("s.toml", data::sweep(DATASETS, ""));
    lab.ok("run s.toml");
    lab.ok("report s -o r.html");
    has(&lab.read("r.html"), &["There is one model"]);
}

#[test]
fn a_report_follows_a_link_or_a_pipe_and_counts_the_scores_that_it_shows() {
    let lab = Lab::new();
    lab.write("scores.csv", "dataset,score,k\nmen,0.5,1\nmen,0.6,2\nmen,0.7,3\n");
    lab.ok("import scores.csv --name i");
    has(&lab.fails("import /dev/stdin --name j"), &["not a regular file"]);
    lab.write("real.html", "old");
    std::os::unix::fs::symlink("real.html", lab.path("link.html")).unwrap();
    lab.ok("SEMSWEEP_TLS_CA= SEMSWEEP_LOG_FORMAT= report i --where k=1,2 -o link.html");
    has(&lab.read("real.html"), &[">2 scores"]);
    has(&lab.ok("report i -o /proc/self/fd/1"), &[">3 scores"]);
}
