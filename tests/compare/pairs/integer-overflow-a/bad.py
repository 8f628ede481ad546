def addGlow(img, glow):
    return img + glow
