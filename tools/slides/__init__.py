"""Make decks from book/slides/*.md and the chapters' stored notebooks."""
