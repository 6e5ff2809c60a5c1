package dev.orca.saucr;

/**
 * The counts that SAUCR rests on. Safety needs {@code fastQuorum + intactNeeded > voters}.
 *
 * @param fastQuorum copies in memory that commit a write; above the number of voters if there is no fast mode
 * @param intactNeeded intact servers that a new leader must hear
 */
public record Sizes(int fastQuorum, int intactNeeded) {
    public static Sizes of(int voters) {
        int fastQuorum = voters / 2 + 2;
        return new Sizes(fastQuorum, voters - fastQuorum + 1);
    }
}
