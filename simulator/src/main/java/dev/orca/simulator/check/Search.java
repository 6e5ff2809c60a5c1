package dev.orca.simulator.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A query's terms, and which children they select. It shares no code with the server's. */
public record Search(String parent, String terms) {
    private static final Pattern TERM =
            Pattern.compile("|(prefix|after)=.*|where=[^:]+:.*|with=(data|stat|data,stat)|limit=[1-9]\\d{0,3}");
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

    public String path() {
        return parent + "/zookeeper/orca/query/" + terms;
    }

    public Search after(String cursor) {
        return new Search(parent, terms.replaceAll("&?after=[^&]*", "") + "&after=" + cursor);
    }

    boolean isWellFormed() {
        return Stream.of(terms.split("&", -1)).allMatch(TERM.asMatchPredicate());
    }

    /** Whether it looks into children, and so skips those that its client may not read. */
    boolean readsChildren() {
        return !all("where").isEmpty() || !all("with").isEmpty();
    }

    boolean wants(String part) {
        return one("with", "").contains(part);
    }

    int limit() {
        return Integer.parseInt(one("limit", "1000"));
    }

    boolean covers(String name) {
        return name.startsWith(one("prefix", "")) && name.compareTo(one("after", "")) > 0;
    }

    boolean matches(byte[] value) {
        return all("where").stream().allMatch(condition -> {
            String[] sides = condition.split(":", 2);
            return holds(Page.json(value).at("/" + sides[0].replace('.', '/')), sides[1]);
        });
    }

    private static boolean holds(JsonNode field, String wanted) {
        return field.isNumber()
                ? NUMBER.matcher(wanted).matches() && field.decimalValue().compareTo(new BigDecimal(wanted)) == 0
                : field.isValueNode() && field.asText().equals(wanted);
    }

    private String one(String term, String otherwise) {
        return all(term).stream().findAny().orElse(otherwise);
    }

    private List<String> all(String term) {
        return Stream.of(terms.split("&", -1))
                .filter(given -> given.startsWith(term + "="))
                .map(given -> given.substring(term.length() + 1))
                .toList();
    }
}
