//! Scores from elsewhere, and users' text on its way out again.

use crate::lab::*;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let lab = Lab::new();
    let files = [
        "dataset,score,neg,pos,tool\nmen,0.5,0.7,true,a b\nmen,-0.25,,false,c\nmen,,1,true,c\n",
        "\u{feff}My results;;;;\r\nDataset;Score;NEG;pos;tool\r\nmen;0,5;0,7;TRUE;a b\r\n;;;;\r\nmen;-0,25;;FALSE;c\r\nmen;;1;TRUE;c",
        "\"\",\"dataset\",\"score\",\"neg\",\"pos\",\"tool\"\n\"1\",\"men\",0.5,0.7,TRUE,\"a b\"\n\"2\",\"men\",-0.25,NA,FALSE,\"c\"\n\"3\",\"men\",NA,1,TRUE,\"c\"\n",
        "neg\tpos\ttool\tid\tdataset\tscore\n0.7\tTrue\ta b\tx\tmen\t5e-1\n\tFalse\tc\ty\tmen\t-.25\n1.0\tTrue\tc\tz\tmen\t\n",
    ];
    for file in files {
        lab.write("scores.csv", file);
        has(&lab.ok("import scores.csv --name other"), &["ada/other@1: 3 scores on men; parameters: neg, pos, tool"]);
    }
    let rows = lab.rows("results other");
    let rows: Vec<_> = rows.iter().map(|row| ["score", "neg", "pos", "tool"].map(|key| row[key].as_str())).collect();
    assert_eq!(rows, [["0.5", "0.7", "true", "a b"], ["-0.25", "", "false", "c"], ["", "1", "true", "c"]]);
    assert_eq!(
        lab.count("SELECT COUNT(*) FROM results WHERE neg = 0.7 AND json_extract(parameters, '$.tool') = 'a b'"),
        1
    );
    lab.ok("delete other");
    has(&lab.ok("gc"), &["3 scores"]);
}

#[test]
fn a_bad_row_is_named_and_nothing_is_stored() {
    let lab = Lab::new();
    let faults = [
        ("men,0.3,1", "line 2 already scores this model on men"),
        ("men,high,2", "the score is \"high\""),
        ("men,nan,2", "not a number"),
        ("men,inf,2", "not a number"),
        (",0.3,2", "a dataset's name"),
        ("men,0.3,1.0", "k is 1.0 here and 1 on line 2"),
        ("MEN,0.3,2", "MEN here and men on line 2"),
        ("men,0,3,2", "4 cells"),
        ("men,0.3", "2 cells"),
    ];
    for (row, fault) in faults {
        lab.write("scores.csv", format!("dataset,score,k\nmen,0.5,1\n\n{row}\nmen,0.1,7\n"));
        has(&lab.fails("import scores.csv --name other"), &["scores.csv, line 4: ", fault]);
    }
    lab.write("scores.csv", "dataset,score,k\ncafé,0.5,é\ncafe\u{301},0.2,e\u{301}\n");
    has(&lab.fails("import scores.csv --name other"), &["line 2 already scores this model"]);
    has(&lab.fails("import words.csv --name other"), &["dataset and score"]);
    assert!(!lab.path("semsweep.db").exists());
}

fn awkward() -> Lab {
    let lab = Lab::new();
    lab.write(
        "scores.csv",
        "dataset,score,=a_b\nR&D 5%,-0.5,=1+1\nR&D 5%,0.25,-2\nR&D 5%,0.1,[x]\\{#~^$\u{1b}\nR&D 5%,0.2,@me\n",
    );
    lab.ok("import scores.csv --name odd");
    lab
}

#[test]
fn text_stays_text() {
    let lab = awkward();
    let csv = lab.results("odd");
    has(&csv, &[",'=a_b\n", ",-0.5,,,'=1+1\n", ",-2\n", ",'@me\n"]);
    lab.write("again.csv", &csv);
    lab.ok("import again.csv --name again");
    assert_eq!(lab.ok("results again --format json"), lab.ok("results odd --format json"));
    assert!(!lab.ok("results odd").contains('\u{1b}'));
    has(
        &lab.ok("select odd --on '\"R&D 5%\"' --format latex"),
        &["\\toprule\nid & =a\\_b & score & R\\&D 5\\% \\\\", "$-$2 & 0.2500"],
    );
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles() {
    let lab = awkward();
    let tables = ["results odd", "ablate odd --on 'R&D 5%' --effects =a_b", "results odd --where id=none"]
        .map(|line| lab.ok(&format!("{line} --format latex")));
    lab.write(
        "paper.tex",
        format!(
            "\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{}\\end{{document}}",
            tables.concat()
        ),
    );
    let output = std::process::Command::new("pdflatex")
        .args(["-halt-on-error", "paper.tex"])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
