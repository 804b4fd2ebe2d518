//! Printed commands run, and users' text cannot act on a terminal.

use crate::data::{self, GRID};
use crate::lab::*;

fn printed_commands(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("  semsweep ")).collect()
}

#[test]
fn printed_commands_run_whatever_the_names() {
    let lab = Lab::new();
    for name in ["-x", "it's $HOME", "a\u{202e}b"] {
        let sweep = data::sweep(&format!("\"{name}\" = 'words.csv'"), GRID);
        lab.write("s.toml", format!("name = \"{name}\"\n{}", sweep.replace("[2, 3]", "[7, 8]")));
        lab.ok("LOGNAME=-ada submit s.toml --db=-s.db");
        lab.write("s.toml", format!("name = \"{name}\"\n{sweep}"));
        let (out, errors) = lab.output("LOGNAME=-ada run s.toml --db=-s.db", true);
        let text = out + &errors;
        assert_eq!((printed_commands(&text).len(), text.contains('\u{202e}')), (3, false), "{text}");
        printed_commands(&text).into_iter().for_each(|command| drop(lab.shell(command)));
    }
    let (_, errors) = lab.output("init --corpus corpus/a.conllu --dataset words.csv --output=-new.toml", true);
    assert_eq!(printed_commands(&errors).len(), 2);
    printed_commands(&errors).into_iter().for_each(|command| drop(lab.shell(command)));
}

#[test]
fn a_word_cannot_turn_a_line_round_and_stays_whole_in_a_file() {
    let lab = Lab::new();
    lab.write("words.csv", data::word_pairs(1) + "n1,un\u{202e}heard\u{1b}[2J,3\n");
    lab.ok("run s.toml");
    let items = format!("results s --items --where dataset=words --where id={}", lab.rows("results s")[0]["id"]);
    let on_terminal = |format| lab.shell(&format!("script -qec \"$0 {items} --format {format}\" /dev/null"));
    for shown in [lab.ok(&items), on_terminal("csv"), on_terminal("json")] {
        assert!(shown.contains("un\\u{202e}heard") && !shown.contains(['\u{202e}', '\u{1b}']), "{shown}");
    }
    has(&lab.ok(&format!("{items} --format csv")), &["un\u{202e}heard"]);
}
