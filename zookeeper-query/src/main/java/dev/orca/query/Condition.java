package dev.orca.query;

import org.jspecify.annotations.Nullable;

/** One {@code where}. A query has no types, so {@code 5} is the string "5" and any number that equals five. */
record Condition(Field field, String text, String asNumber) {
    static Condition parse(String term) throws BadQueryException {
        int colon = term.indexOf(':');
        // A client that encodes the whole value has encoded that colon too.
        String whole = colon < 0 ? term.replaceFirst("%3[Aa]", ":") : term;
        colon = whole.indexOf(':');
        if (colon < 0) {
            throw new BadQueryException("where: expected FIELD:VALUE, found " + BadQueryException.quoted(term));
        }
        String text = Query.decode(whole.substring(colon + 1));
        return new Condition(Field.parse(whole.substring(0, colon)), text, Scalar.canonical(text));
    }

    boolean matches(byte @Nullable [] value) {
        Scalar found = field.in(value);
        return found != null
                && (found.isNumber()
                        ? Scalar.canonical(found.text()).equals(asNumber)
                        : found.text().equals(text));
    }
}
