use super::{assert_refused, read_bytes};

#[track_caller]
fn assert_reads(contents: &[u8], shape: &[u64], values: &[f32]) -> String {
    let shown = String::from_utf8_lossy(contents);
    let (array, notices) =
        read_bytes("a.csv", contents, 1 << 20).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!((&array.shape[..], &array.values[..]), (shape, values), "{shown:?}");
    notices.join("\n")
}

const MATRIX: [f32; 6] = [1.5, -2.0, 3.0, 1234.5, 0.05, 6.0];

#[test]
fn one_matrix_as_people_save_it() {
    for text in [
        "1.5,-2,3\n1234.5,0.05,6\n",
        "\u{feff}1.5,-2,3\r\n1234.5,0.05,6",
        "1.5,-2,3\r1234.5,0.05,6\r",
        "1,5;-2;3\n1234,5;0,05;6\n",
        "1,5;-2;3;\n1.234,5;5,0E-2;6;\n",
        "1.5;-2;3\n1'234.5;.05;6\n",
        "1,5;\u{2212}2;3\n1 234,5;0,05;6\n",
        "1,5\t-2\t3\n1\u{a0}234,5\t0,05\t6\n",
        "  1.5  -2 \t3\n1.2345e3 5.0D-02 +6\n",
        "1,5 -2 3\n1234,5 0,05 6\n",
        "1.5,\t-2, 3\n1234.5,\t0.05, 6\n",
        "\"1,5\",\"-2\",\"3\"\n\"1234,5\",\"0,05\",\"6\"\n",
        "1.5,-2,3\n\"1,234.5\",0.05,6\n",
        "Run 7; March, 2024\n\na,b,c\n\n1.5,-2,3\n \n1234.5,0.05,6\n\n",
        "\"depth\n(m)\",\"b, c\",5\" disk\n1.5,-2,3\n1234.5,0.05,6\n",
        "sep=;\nx1;x2;x3\n1,5;-2;3\n;;\n1234,5;0,05;6\n",
        "# made by savetxt\n1.5 -2 3\n# more\n1234.5 0.05 6\n",
        ",,,\n,1.5,-2,3\n,1234.5,0.05,6\n",
        ",a,b,c\n0,1.5,-2,3\n1,1234.5,0.05,6\n",
        ",0,1,2\n0,1.5,-2,3\n1,1234.5,0.05,6\n",
    ] {
        assert_reads(text.as_bytes(), &[2, 3], &MATRIX);
    }
}

#[test]
fn labels_of_rows_are_skipped_and_said() {
    for text in [
        // pandas: filtered or sorted, read and written again, with years for names, with text or two levels.
        ",a,b,c\n7,1.5,-2,3\n2,1234.5,0.05,6\n",
        ",0,1,2\n0,1.5,-2,3\n2,1234.5,0.05,6\n",
        "Unnamed: 0,a,b,c\n0,1.5,-2,3\n1,1234.5,0.05,6\n",
        "Unnamed: 0\ta\tb\tc\n0\t1.5\t-2\t3\n1\t1234.5\t0.05\t6\n",
        "Run 7\n\ta\tb\tc\n0\t1.5\t-2\t3\n1\t1234.5\t0.05\t6\n",
        "unnamed: 0,a,b,c\n0,1.5,-2,3\n1,1234.5,0.05,6\n",
        "Unnamed: 0,10,20,30\n4,1.5,-2,3\n9,1234.5,0.05,6\n",
        ",Unnamed: 0.1,Unnamed: 0,a,b,c\n0,0,3,1.5,-2,3\n1,1,5,1234.5,0.05,6\n",
        ",2021,2022,2023\n0,1.5,-2,3\n5,1234.5,0.05,6\n",
        ",10,20,30\n0,1.5,-2,3\n1,1234.5,0.05,6\n",
        ",10,20,30\n2024-01-01,1.5,-2,3\n2024-01-02,1234.5,0.05,6\n",
        ",,a,b,c\nx,1,1.5,-2,3\nx,2,1234.5,0.05,6\n",
        "Sales\n\n;a;b;c\n0;1,5;-2;3\n2;1234,5;0,05;6\n",
        // R: write.table, write.csv, readr and print.
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 1234.5 0.05 6\n",
        "\"a\"\t\"b\"\t\"c\"\n\"9\"\t1.5\t-2\t3\n\"4\"\t1234.5\t0.05\t6\n",
        "\"\",\"a\",\"b\",\"c\"\n\"Fiat 128\",1.5,-2,3\n\"Volvo\",1234.5,0.05,6\n",
        "...1,a,b,c\n1,1.5,-2,3\n2,1234.5,0.05,6\n",
        "a b c\nleft 1.5 -2 3\nright 1234.5 0.05 6\n",
        // What a refusal advises.
        "\"\" a b c\n1 1.5 -2 3\n2 1234.5 0.05 6\n",
    ] {
        let notices = assert_reads(text.as_bytes(), &[2, 3], &MATRIX);
        assert!(notices.contains("skipped column 1, which has no name"), "{text:?}: {notices}");
    }
    assert_reads(b"\"x\"\n\"1\" 5\n\"2\" 6\n", &[2], &[5.0, 6.0]);
}

#[test]
fn a_first_column_that_nothing_marks_is_data() {
    let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    for text in
        ["id,a,b\n1,2,3\n4,5,6\n", ",Title,\n1,2,3\n4,5,6\n", ",Run\nDay,7\na,b,c\n1,2,3\n4,5,6\n"]
    {
        assert_reads(text.as_bytes(), &[2, 3], &values);
    }
    let notices = assert_reads(b"My matrix\n1 2 3\n4 5 6\n", &[2, 3], &values);
    assert!(notices.contains("column 1 is read as data"), "{notices}");
    assert_reads(b"Results\n1,0.5\n2,1.5\n", &[2, 2], &[1.0, 0.5, 2.0, 1.5]);
    assert_reads(b"# x\n1 0.5\n2 1.5\n", &[2, 2], &[1.0, 0.5, 2.0, 1.5]);
}

#[test]
fn what_may_or_may_not_be_labels_is_refused() {
    for (text, cause) in [
        ("V1 V2\n1 7 8\n2 9 9\n", "line 1: \"V1 V2\" could be a title, or a header"),
        ("     a    b\n0  1.5  2.0\n3  4.0  5.0\n", "could be a title, or a header"),
        ("a,b\n0,1,2\n1,3,4\n", "or with `,` to skip it"),
        (",2,3\n4,5,6\n7,8,9\n", "line 1: column 1 is empty, so this could be a header or a row"),
        (",2,3\n1,5,6\n2,8,9\n", "could be a header or a row"),
        ("change,a,b\n,0,1\n0,5,6\n1,8,9\n", "line 2: column 1 is empty"),
        ("   Unnamed: 0  a\n0  0  1.5\n1  1  2.5\n", "line 1: pandas's `Unnamed:`"),
        (",2.5,3\n0,5,6\n1,8,9\n", "could be a header or a row"),
        (",a\n0.5,5\n1.5,6\n", "line 2: column 1: it has no name, yet \"0.5\" is no label"),
        (",a\n0,5\n1.5,6\n", "line 3: column 1: it has no name"),
        (",a,b\n0,5,\n1,6,\n", "line 2: column 3 (\"b\"): the cell is empty"),
    ] {
        assert_refused("a.csv", text.as_bytes(), cause);
    }
}

#[test]
fn what_a_program_shows_in_place_of_values_is_refused() {
    for (text, cause) in [
        (
            "a,b\r\n1,2\r\n########,4\r\n5,6\r\n",
            "line 3: column 1: \"########\" is not a number but",
        ),
        ("a;b\n####;####\n5;6\n", "line 2: column 1: \"####\""),
        ("1 2\n##### 4,5\n", "line 2: column 1: \"#####\""),
        ("1,2\n3,####\n", "widen the column"),
        ("1\n########\n3\n", "line 2: \"########\""),
        ("a\n1\n########\n", "line 3: \"########\""),
        ("########\n", "line 1: \"########\""),
        ("1|2\n#N/A|4\n", "line 2: column 1"),
        ("1;2\n#¡DIV/0!;4\n", "line 2: column 1"),
        ("1;2\n#Н/Д;4\n", "line 2: column 1"),
        ("A =\n\n   1.0e+03 *\n\n    0.0010    0.0020    0.0030\n", "line 3: \"1.0e+03 *\" scales"),
        ("A = 1.0e-04 *\n1.5\n2.5\n", "line 1"),
        ("×10^3,,\n1.5,2,3\n", "scales the numbers"),
    ] {
        assert_refused("a.csv", text.as_bytes(), cause);
    }
    assert_reads(b"#####\n### Run 7\n#####\n1\n#2\n3\n", &[2], &[1.0, 3.0]);
    assert_reads(b"#####\n1.5,2\n#####\n", &[1, 2], &[1.5, 2.0]);
}

#[test]
fn other_encodings() {
    let text = "\u{feff}\u{b5}m\tb\tc\r\n1.5\t-2\t3\r\n1234.5\t0.05\t6\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        assert_reads(&bytes, &[2, 3], &MATRIX);
    }
    assert_reads(b"\xb5m;b;c\n1,5;-2;3\n1\xa0234,5;0,05;6\n", &[2, 3], &MATRIX);
    let unmarked: Vec<u8> = text.encode_utf16().skip(1).flat_map(u16::to_le_bytes).collect();
    assert_reads(&unmarked, &[2, 3], &MATRIX);
    assert_refused("a.csv", b"1\0\0,2", "not text");
}

#[test]
fn a_column_has_one_axis_and_a_row_two() {
    assert_reads(b"value\n1.5\n2\n", &[2], &[1.5, 2.0]);
    assert_reads(b"sep=;\nvalue\n1,5\n2\n", &[2], &[1.5, 2.0]);
    assert_reads(b"1.5 2 inf", &[1, 3], &[1.5, 2.0, f32::INFINITY]);
    assert!(assert_reads(b"", &[0], &[]).contains("empty"));
}

#[test]
fn whatever_is_skipped_or_assumed_is_said() {
    assert!(assert_reads(b"1\n\n2\n\n", &[2], &[1.0, 2.0]).contains("line 2, which has no value"));
    assert!(assert_reads(b"depth\n\n2\n", &[1], &[2.0]).contains("line 2, which has no value"));
    assert_eq!(assert_reads(b"1,2,3\n", &[1, 3], &[1.0, 2.0, 3.0]), "");
    assert!(assert_reads(b"a,b\n1,2\n", &[1, 2], &[1.0, 2.0]).contains("skipped line 1 (\"a,b\")"));
    assert!(assert_reads(b"1,5\n2,5\n", &[2, 2], &[1.0, 5.0, 2.0, 5.0]).contains("sep=;"));
    assert!(
        assert_reads(b"0,1\n2.5,3\n", &[2, 2], &[0.0, 1.0, 2.5, 3.0])
            .contains("numbers the columns")
    );
}

#[test]
fn a_later_cell_settles_the_decimal_mark() {
    assert_reads(b"1.234;2\n2,5;3\n", &[2, 2], &[1234.0, 2.0, 2.5, 3.0]);
    assert_reads(b"1.234;2\n2.5;3\n", &[2, 2], &[1.234, 2.0, 2.5, 3.0]);
    assert!(assert_reads(b"1,234;2\n", &[1, 2], &[1.234, 2.0]).contains("read as 1.234"));
    assert_eq!(assert_reads(b"1,234;2,5\n", &[1, 2], &[1.234, 2.5]), "");
}

#[test]
fn a_mark_that_comes_too_late_to_settle_the_first_rows_is_refused() {
    let text = "1,234;2\n".repeat(1000) + "1,234.5;2\n";
    assert_refused("a.csv", text.as_bytes(), "line 1001: column 1: \"1,234.5\" does not go with");
    let text = "1.234\t2\n".repeat(1000) + "2,5\t2\n";
    assert_refused("a.csv", text.as_bytes(), "line 1001: column 1: \"2,5\" does not go with");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, cause) in [
        ("1,2,3\n\n4,5\n", "line 3: \"4,5\" has 2 values, but line 1 has 3"),
        ("1,2,3\r\n4,5,6,7\r\n", "line 2: \"4,5,6,7\" has 4 values"),
        ("1,2,3\n4,5,", "line 2: column 3: the cell is empty"),
        ("1\t2\t3\n4\t\t6\n", "line 2: column 2: the cell is empty"),
        ("1,,3\n4,5,6\n", "empty on line 1"),
        ("a,b,c\n1,2,\n4,5,\n", "line 2: column 3 (\"c\"): the cell is empty"),
        ("1,,3\n", "line 1: column 2: the cell is empty"),
        ("1.5\n\"\"\n2\n", "line 2: column 1: the cell is empty"),
        ("depth\n\"\"\n2\n", "line 2: column 1: the cell is empty"),
        ("1,2,3\n4,five,6\n", "line 2: column 2: \"five\" is not a number"),
        ("1,2x,3\n4,5,6\n", "line 1: column 2: \"2x\""),
        ("n/a\n4\n5\n", "line 1: column 1: \"n/a\""),
        ("depth\nabout 1.5\n4\n", "line 2: column 1: \"about\""),
        ("$1.50\n4\n5\n", "line 1"),
        ("1\n#DIV/0!\n2\n", "line 2"),
        ("name,a\nx,1\ny,2\n", "line 2: column 1: \"x\""),
        ("a,b\n", "rows that hold numbers"),
        ("1.5,2\n3,1.5e", "line 2: column 2"),
        ("1e39\n", "does not fit f32"),
        ("1\n\x1b[2J\n", "\\u{1b}[2J"),
        ("1\n2\0\n", "line 2: it holds a NUL"),
    ] {
        assert_refused("a.csv", text.as_bytes(), cause);
    }
}

#[test]
fn ambiguity_is_refused() {
    for (text, cause) in [
        ("value\n1,5\n2,25\n", "line 2: \"1,5\" could be one number or 2"),
        ("Run 7\n1,2\n3,4\n", "could be one number"),
        ("1,5\n2\n", "could be one number"),
        ("1,05\n2,50\n", "could be one number"),
        ("1 000\n2 500\n", "could be one number"),
        ("1.234;5\n", "write 1234 or 1.2340"),
        ("1,234\t5\n", "write 1234 or 1.2340"),
        (
            "1,5;2\n2.5;3\n",
            "line 2: column 1: \"2.5\" does not go with the decimal comma of line 1",
        ),
    ] {
        assert_refused("a.csv", text.as_bytes(), cause);
    }
}

#[test]
fn text_stops_at_the_memory_budget() {
    let text = "1\n".repeat(1100);
    assert_eq!(read_bytes("a.txt", text.as_bytes(), 4400).unwrap().0.values.len(), 1100);
    assert!(read_bytes("a.txt", text.as_bytes(), 4399).unwrap_err().is_out_of_memory());
}

#[test]
fn no_row_vanishes_and_no_label_becomes_data_unsaid() {
    for (text, cause) in [
        (",v\nb,6.5\n#3,7.5\nc,1.5\n", "line 3: this could be a comment or a row"),
        ("\"1\" 1.5 2\n\"2\" 3 4\n", "R's row names"),
        ("-nan(ind)\n2\n", "is not a number"),
        ("∞\n2\n", "is not a number"),
        ("Err:502\n2\n", "is not a number"),
        ("ï»¿1\n2\n", "is not a number"),
        ("1\u{a0}234,5\r\n2\u{a0}345,5\r\n", "could be one number"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5.0\n", "Matrix Market"),
        ("1\r\n2\r\n\u{1a}", "joining files"),
        ("1\n\u{feff}3\n", "joining files"),
    ] {
        assert_refused("a.csv", text.as_bytes(), cause);
    }
    assert_reads(b",v\nb,6.5\n# a,7.5\n\"#3\",1.5\n", &[2], &[6.5, 1.5]);
    assert_reads(b"1,2.5\n#2,7.5\n3,4\n", &[2, 2], &[1.0, 2.5, 3.0, 4.0]);
    let notices = assert_reads(b"a\tb\n1\t2\n\t\n3\t4\n\t\n", &[2, 2], &[1.0, 2.0, 3.0, 4.0]);
    assert!(notices.contains("line 3, whose cells are all empty"), "{notices}");
}
