# Reads sinew.h, and writes a C program that prints its sizes, offsets and constants.
BEGIN {
    print "#include <sinew.h>\n#include <stdio.h>\nint main(void) {"
}
function constant(name) {
    printf "printf(\"%s = %%llu\\n\", (unsigned long long)%s);\n", name, name
}
/^#define SINEW_[A-Z_]* [0-9]/ && $2 != "SINEW_VERSION" { constant($2) }
/^    SINEW_[A-Z0-9_]*,$/ { sub(/,/, "", $1); constant($1) }
/^typedef struct \{/ { inside = 1; count = 0; declaration = ""; next }
inside && /^\} / {
    inside = 0
    name = $2
    sub(/;/, "", name)
    printf "printf(\"%s has %%zu bytes, aligned to %%zu\\n\", sizeof(%s), _Alignof(%s));\n", name, name, name
    for (i = 0; i < count; i++) {
        printf "printf(\"%s at %%zu: %s\\n\", offsetof(%s, %s));\n", name, declarations[i], name, fields[i]
    }
}
inside && !/^ *\/\// {
    declaration = declaration $0
    if ($0 !~ /;$/) next
    gsub(/ +/, " ", declaration)
    sub(/^ /, "", declaration)
    field = declaration
    if (match(field, /\(\*[a-z_]+\)/)) {
        field = substr(field, RSTART + 2, RLENGTH - 3)
    } else {
        sub(/(\[[0-9]+\])?;$/, "", field)
        sub(/.*[ *]/, "", field)
    }
    if (field !~ /^reserved/) {
        declarations[count] = declaration
        fields[count++] = field
    }
    declaration = ""
}
END {
    print "}"
}
