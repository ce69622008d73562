"""Operations on labels and users' own models."""
